package dev.lockstep.mncore2.emu;

import org.jspecify.annotations.Nullable;

/**
 * One 32-bit word in all PEs of an L2B. A row does not change once it is stored, so that a copy
 * from one memory to another is a copy of a reference.
 */
final class Row {
  final int shape;
  final int[] lanes;

  /** How many cells and registers hold it. The rest of the fields are {@link Rows}'s too. */
  int holders;

  boolean awaitingSweep;
  @Nullable Row next;

  Row(int shape) {
    this.shape = shape;
    this.lanes = new int[Shape.lanes(shape)];
  }

  /** Returns the word of a PE, given its number in the L2B or on the chip. */
  int valueIn(int pe) {
    return lanes[Shape.laneOfPe(shape, pe)];
  }
}
