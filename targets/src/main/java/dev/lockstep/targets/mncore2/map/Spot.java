package dev.lockstep.targets.mncore2.map;

import dev.lockstep.mncore2.isa.Memory;

/**
 * A place in the memory of whichever PE.
 *
 * @param bit counted from the top of the first word
 */
record Spot(Memory memory, int bit) implements Comparable<Spot> {
  /** Returns the start of the aligned stretch of bits that it lies in. */
  Spot alignedTo(int bits) {
    return new Spot(memory, bit & -bits);
  }

  Spot plus(int bits) {
    return new Spot(memory, bit + bits);
  }

  int word() {
    return bit / Integer.SIZE;
  }

  @Override
  public int compareTo(Spot other) {
    return memory == other.memory
        ? Integer.compare(bit, other.bit)
        : memory.compareTo(other.memory);
  }
}
