package dev.lockstep.mncore2.check;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;

/**
 * A run of addresses, which wraps at the end of its space. A cell stands for that address in all
 * units of the chip.
 *
 * @param exact whether all of the run is meant, and not some part that depends on the data
 */
record Cells(Space space, int address, int length, boolean exact) {
  static Cells of(Space space, int address, int length) {
    return new Cells(space, address, length, true);
  }

  static Cells of(Memory memory, int address, int length) {
    return of(Space.of(memory), address, length);
  }

  static Cells anywhereIn(Space space) {
    return new Cells(space, 0, space.size(), false);
  }

  /** Returns what lies from {@code start} to before {@code end}, counted from the first cell. */
  Cells part(int start, int end) {
    return new Cells(space, address + start, end - start, exact);
  }

  /** Names the first cell. */
  String describe() {
    int first = address & (space.size() - 1);
    if (!exact || space == Space.MATRIX_REGISTER || space == Space.T) {
      return space.description();
    }
    return space == Space.MASK_REGISTER
        ? "mask entry " + first / Chip.CYCLES
        : space + " address " + first;
  }
}
