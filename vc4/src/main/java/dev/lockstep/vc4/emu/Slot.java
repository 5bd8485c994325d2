package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.FILE_REGISTERS;
import static dev.lockstep.vc4.isa.Chip.LANES;

/**
 * Where each vector of 16 lanes starts in a QPU's one array: the registers, the values that pass
 * through the pipeline, and constants.
 */
final class Slot {
  static final int FILE_A = 0;
  static final int FILE_B = FILE_A + FILE_REGISTERS * LANES;
  static final int R0 = FILE_B + FILE_REGISTERS * LANES;
  static final int R4 = R0 + 4 * LANES;
  static final int R5 = R4 + LANES;

  static final int READ_A = R5 + LANES;
  static final int READ_B = READ_A + LANES;
  static final int UNPACKED = READ_B + LANES;
  static final int ADD_RESULT = UNPACKED + LANES;
  static final int MUL_RESULT = ADD_RESULT + LANES;
  static final int SCRATCH = MUL_RESULT + LANES;

  /** The last quad of these stays in the pipeline, where a later instruction can see it. */
  static final int LAST_A = SCRATCH + LANES;

  static final int LAST_B = LAST_A + LANES;
  static final int LAST_MUL = LAST_B + LANES;

  static final int LANE_NUMBER = LAST_MUL + LANES;
  static final int QPU_NUMBER = LANE_NUMBER + LANES;
  static final int SMALL_IMMEDIATES = QPU_NUMBER + LANES;
  static final int ZERO = SMALL_IMMEDIATES;
  static final int SMALL_IMMEDIATE_CODES = 64;
  static final int END = SMALL_IMMEDIATES + SMALL_IMMEDIATE_CODES * LANES;

  static final int NONE = -1;

  private Slot() {}

  static int of(int first, int number) {
    return first + number * LANES;
  }

  static int file(boolean fileB, int register) {
    return of(fileB ? FILE_B : FILE_A, register);
  }
}
