package dev.lockstep.mncore2.check;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import java.util.List;

/**
 * What holds values: first each {@link Memory}, in the same order, then the state with no
 * addresses.
 */
enum Space {
  GRF0,
  GRF1,
  T,
  LM0,
  LM1,
  MASK_REGISTER,
  LM0_BASE,
  LM1_BASE,
  L1BM,
  L2BM,
  PDM,
  DRAM,
  MATRIX_REGISTER,
  /** See {@link Wires}. */
  WIRES;

  static final List<Space> ALL = List.of(values());

  private static final List<Memory> MEMORIES = List.of(Memory.values());

  static Space of(Memory memory) {
    return ALL.get(memory.ordinal());
  }

  /** Returns the number of cells, a power of two. A mask entry has one for each cycle. */
  int size() {
    return switch (this) {
      case MASK_REGISTER -> Memory.MASK_REGISTER.size() * Chip.CYCLES;
      case MATRIX_REGISTER -> 2 * Chip.MATRIX_ROWS;
      case WIRES -> Wires.COUNT;
      default -> MEMORIES.get(ordinal()).size();
    };
  }

  String description() {
    return this == MASK_REGISTER
        ? "the mask register"
        : this == MATRIX_REGISTER ? "the matrix register" : name();
  }
}
