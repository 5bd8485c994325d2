package dev.lockstep.flow;

/** A number of cells along each axis. A box with one cell along z is flat, and its flow 2-D. */
public record Size(int x, int y, int z) {
  /** The most cells along an axis. */
  public static final int MOST = 1 << 20;

  /** Something to do at a cell. */
  public interface Visitor {
    void visit(int x, int y, int z);
  }

  public Size {
    if (Math.min(x, Math.min(y, z)) < 1 || Math.max(x, Math.max(y, z)) > MOST) {
      throw Refusal.of("size", "a lattice has from 1 to " + MOST + " cells along an axis");
    }
  }

  public Size(int x, int y) {
    this(x, y, 1);
  }

  public int along(int axis) {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  public long cells() {
    return (long) x * y * z;
  }

  public Lattice lattice() {
    return z == 1 ? Lattice.D2Q9 : Lattice.D3Q19;
  }

  public boolean contains(int atX, int atY, int atZ) {
    return atX >= 0 && atY >= 0 && atZ >= 0 && atX < x && atY < y && atZ < z;
  }

  /** Visits every cell, with x changing fastest. */
  public void forEach(Visitor visitor) {
    Box.of(this).forEach(visitor);
  }

  @Override
  public String toString() {
    return x + " x " + y + (z == 1 ? "" : " x " + z);
  }
}
