package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.FILE_REGISTERS;
import static dev.lockstep.vc4.isa.Chip.LANES;

import dev.lockstep.vc4.isa.SmallImmediate;
import java.util.Arrays;

/**
 * Numbers a QPU's vectors of 16 lanes: the registers, the values that pass through the pipeline,
 * and constants.
 */
final class Slot {
  static final int FILE_A = 0;
  static final int FILE_B = FILE_A + FILE_REGISTERS;
  static final int R0 = FILE_B + FILE_REGISTERS;
  static final int R4 = R0 + 4;
  static final int R5 = R4 + 1;

  static final int READ_A = R5 + 1;
  static final int READ_B = READ_A + 1;
  static final int UNPACKED = READ_B + 1;
  static final int ADD_RESULT = UNPACKED + 1;
  static final int MUL_RESULT = ADD_RESULT + 1;
  static final int SCRATCH = MUL_RESULT + 1;

  /** The last quad of these stays in the pipeline, where a later instruction can see it. */
  static final int LAST_A = SCRATCH + 1;

  static final int LAST_B = LAST_A + 1;
  static final int LAST_MUL = LAST_B + 1;

  static final int QPU_NUMBER = LAST_MUL + 1;

  /** Those from here on are the same in every QPU, and never change. */
  static final int LANE_NUMBER = QPU_NUMBER + 1;

  static final int SMALL_IMMEDIATES = LANE_NUMBER + 1;
  static final int ZERO = SMALL_IMMEDIATES;
  static final int SMALL_IMMEDIATE_CODES = 64;
  static final int END = SMALL_IMMEDIATES + SMALL_IMMEDIATE_CODES;

  static final int NONE = -1;

  private Slot() {}

  static boolean isConstant(int slot) {
    return slot >= LANE_NUMBER;
  }

  /** Returns what a slot holds at first, in any QPU but for its number. */
  static int[] initial(int slot) {
    int[] vector = new int[LANES];
    if (slot == LANE_NUMBER) {
      Arrays.setAll(vector, lane -> lane);
    } else if (isConstant(slot)) {
      Arrays.fill(vector, SmallImmediate.value(slot - SMALL_IMMEDIATES));
    }
    return vector;
  }

  static int file(boolean fileB, int register) {
    return (fileB ? FILE_B : FILE_A) + register;
  }
}
