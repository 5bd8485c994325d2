package dev.lockstep.flow;

import dev.lockstep.core.InputException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A box of cells, each of one material, in a shell one cell thick. The box starts as fluid, and the
 * shell, at the coordinates -1 and the size, as a wall at rest. A 2-D box has no shell along z. A
 * wall's surface lies half-way between its cell's centre and the next.
 */
public final class Geometry {
  /** The most materials that differ. */
  public static final int MOST_MATERIALS = 1 << Character.SIZE;

  /** The numbers of the two materials that every geometry has. */
  static final char FLUID = 0;

  static final char WALL = 1;

  private final Size size;
  private final Box whole;
  private final char[] cells;
  private final List<Material> materials = new ArrayList<>();
  private final Map<Material, Character> numbers = new HashMap<>();
  private Box active;

  /** Tells of a cell whether it belongs to a shape. */
  public interface Shape {
    boolean contains(int x, int y, int z);
  }

  /**
   * Makes a box of fluid.
   *
   * @throws InputException if no flow of this size would fit in memory
   */
  public Geometry(Size size) {
    Footprint.check(size, Precision.SINGLE);
    this.size = size;
    active = Box.of(size);
    whole = active.grown(size.lattice().dimensions());
    numberOf(Material.FLUID);
    numberOf(Material.WALL);
    cells = new char[(int) whole.cells()];
    Arrays.fill(cells, WALL);
    active.forEachRow(
        (y, z) -> Arrays.fill(cells, whole.index(0, y, z), whole.index(size.x(), y, z), FLUID));
  }

  public Size size() {
    return size;
  }

  /** Sets a cell of the box or of the shell. */
  public Geometry set(int x, int y, int z, Material material) {
    return set(x, y, z, numberOf(material));
  }

  Geometry set(int x, int y, int z, char number) {
    if (!whole.contains(x, y, z) || (number == FLUID && !size.contains(x, y, z))) {
      throw Refusal.of("geometry", "cell (" + x + ", " + y + ", " + z + ") is outside " + size);
    }
    cells[whole.index(x, y, z)] = number;
    active = (number == WALL || active.contains(x, y, z)) ? active : active.with(x, y, z);
    return this;
  }

  /** Sets the cells of the box that a shape has. */
  public Geometry fill(Shape shape, Material material) {
    char number = numberOf(material);
    size.forEach(
        (x, y, z) -> {
          if (shape.contains(x, y, z)) {
            set(x, y, z, number);
          }
        });
    return this;
  }

  /** Returns the material of a cell, which is {@link Material#WALL} beyond the shell. */
  public Material at(int x, int y, int z) {
    return materials.get(numberAt(x, y, z));
  }

  public boolean isFluid(int x, int y, int z) {
    return numberAt(x, y, z) == FLUID;
  }

  public long fluidCells() {
    long count = 0;
    for (char number : cells) {
      count += number == FLUID ? 1 : 0;
    }
    return count;
  }

  /**
   * Tells whether another has the same material in every cell, and in the same order of first use.
   */
  public boolean isSameAs(Geometry other) {
    return size.equals(other.size)
        && materials.equals(other.materials)
        && Arrays.equals(cells, other.cells);
  }

  /** Returns the materials by their numbers. */
  List<Material> materials() {
    return materials;
  }

  /** Returns the box with its shell. */
  Box whole() {
    return whole;
  }

  /** Returns the cells that a step must visit: the box, and what of the shell is not at rest. */
  Box active() {
    return active;
  }

  char numberAt(int x, int y, int z) {
    return whole.contains(x, y, z) ? cells[whole.index(x, y, z)] : WALL;
  }

  /** Returns the numbers of the materials in a row of the active cells. */
  MemorySegment row(int y, int z) {
    long first = whole.index(active.x(), y, z);
    return MemorySegment.ofArray(cells)
        .asSlice(first * Character.BYTES, (long) active.width() * Character.BYTES);
  }

  char numberOf(Material material) {
    Character known = numbers.get(material);
    if (known != null) {
      return known;
    }
    if (materials.size() == MOST_MATERIALS) {
      throw Refusal.of(
          "limit",
          "a geometry has at most " + MOST_MATERIALS + " different materials",
          "round the walls' velocities, so that cells share them");
    }
    char number = (char) materials.size();
    numbers.put(material, number);
    materials.add(material);
    return number;
  }
}
