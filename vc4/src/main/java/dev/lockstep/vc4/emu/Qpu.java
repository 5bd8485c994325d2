package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.LANES;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One processor's state, and the steps on it that are not the same for every lane. */
final class Qpu {
  /** The value of {@link #target} after a branch that is not taken. */
  static final long STRAIGHT_ON = Long.MIN_VALUE;

  /** Multiplies a mask of lanes into the places of the three flags. */
  private static final long EACH_FLAG = 1L | (1L << LANES) | (1L << (2 * LANES));

  final int number;
  final Shared shared;

  /** By {@link Slot}. An array each, because constant indices need next to no range checks. */
  final int[][] vectors = new int[Slot.END][];

  final Tmu[] tmus = {new Tmu(0), new Tmu(1)};
  final VpmPort vpm = new VpmPort();
  final Dma dma = new Dma();

  /** Four masks of lanes, laid out by {@link When}. */
  long flags;

  /** The C flags of this instruction, which wait until its conditions have seen the old ones. */
  int carries;

  long zerosAndSigns;
  int uniformPointer;
  long executed;

  /** The block that it is in, or null if it is not running. */
  @Nullable Block block;

  /** Its place in the block. Translated code updates it only where an instruction can fail. */
  int index;

  /** Where the latest branch goes. */
  long target;

  /** Where the branch goes whose delay slots end with this block. */
  long landing = STRAIGHT_ON;

  Qpu(int number, Shared shared) {
    this.number = number;
    this.shared = shared;
    Arrays.setAll(vectors, Slot::initial);
    fill(Slot.QPU_NUMBER, number);
  }

  /** Makes it equal to the same QPU of another machine. */
  void copyFrom(Qpu other) {
    for (int slot = 0; !Slot.isConstant(slot); slot++) {
      vectors[slot] = other.vectors[slot].clone();
    }
    for (int unit = 0; unit < tmus.length; unit++) {
      tmus[unit].copyFrom(other.tmus[unit]);
    }
    vpm.copyFrom(other.vpm);
    dma.copyFrom(other.dma);
    flags = other.flags;
    uniformPointer = other.uniformPointer;
    executed = other.executed;
    block = other.block;
    index = other.index;
    target = other.target;
    landing = other.landing;
  }

  /** Stops it, and drops what it had asked for and not taken. */
  void reset() {
    block = null;
    index = 0;
    landing = STRAIGHT_ON;
    vpm.clear();
    for (Tmu tmu : tmus) {
      tmu.clear();
    }
  }

  boolean isRunning() {
    return block != null;
  }

  void fill(int slot, int value) {
    Arrays.fill(vectors[slot], value);
  }

  /**
   * Moves lanes upward within groups of 4 or 16, into those of a mask. The slots must differ.
   *
   * @param within the bits of a lane's number that take part
   */
  void rotate(int to, int from, int amount, int within, int mask) {
    int[] source = vectors[from];
    int[] target = vectors[to];
    if (mask == When.ALL_LANES && within == LANES - 1) {
      int wrapping = amount & within;
      System.arraycopy(source, 0, target, wrapping, LANES - wrapping);
      System.arraycopy(source, LANES - wrapping, target, 0, wrapping);
      return;
    }
    for (int rest = mask; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      target[lane] = source[(lane & ~within) | ((lane - amount) & within)];
    }
  }

  /** Fills each group of 4 or 16 lanes from its first. */
  void replicate(int to, int from, int within, int mask) {
    for (int lane = 0; lane < LANES; lane++) {
      if (((mask >>> lane) & 1) != 0) {
        vectors[to][lane] = vectors[from][lane & ~within];
      }
    }
  }

  /** Returns the Z and N flags of a result. */
  static long test(int[] vector) {
    int nonZeros = 0;
    int signs = 0;
    for (int lane = LANES - 1; lane >= 0; lane--) {
      int value = vector[lane];
      nonZeros = 2 * nonZeros + ((value | -value) >>> 31);
      signs = 2 * signs + (value >>> 31);
    }
    return (nonZeros ^ When.ALL_LANES) | ((long) signs << LANES);
  }

  /** Makes the noted flags those of the lanes in a mask. */
  void setFlags(int mask) {
    flags ^= (flags ^ (zerosAndSigns | ((long) carries << (2 * LANES)))) & (mask * EACH_FLAG);
  }

  void branch(boolean taken, int address) {
    target = taken ? address : STRAIGHT_ON;
    flags = (flags & (When.ALL_LANES * EACH_FLAG)) | (taken ? -1L << (3 * LANES) : 0);
  }

  void readUniform(int slot) {
    if (!shared.memory.has(uniformPointer)) {
      throw new Fault(
          "memory",
          "reads a uniform at " + Memory.show(uniformPointer) + ", outside loaded memory",
          "give it as many uniforms as it reads");
    }
    report(Observer.Access.UNIFORM, uniformPointer);
    fill(slot, shared.memory.word(uniformPointer));
    uniformPointer += Integer.BYTES;
  }

  void report(Observer.Access access, int operand) {
    if (shared.observer != null) {
      shared.observer.access(number, access, operand);
    }
  }

  @Override
  public String toString() {
    return "QPU " + number;
  }
}
