package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;

/**
 * The levels of an L2B over which a {@link Row} varies, one bit each. A row stores one lane for
 * each combination of them, with the PE outermost and the L1B innermost, so that the four PEs of a
 * MAB lie in four equal planes.
 */
final class Shape {
  static final int UNIFORM = 0;
  static final int L1B = 1;
  static final int MAB = 2;
  static final int PE = 4;
  static final int FULL = L1B | MAB | PE;
  static final int COUNT = FULL + 1;

  private static final LazyTable<int[]> PROJECTIONS = new LazyTable<>(COUNT * COUNT);

  private Shape() {}

  static int l1bs(int shape) {
    return (shape & L1B) == 0 ? 1 : Chip.L1BS_PER_L2B;
  }

  static int mabs(int shape) {
    return (shape & MAB) == 0 ? 1 : Chip.MABS_PER_L1B;
  }

  static int pes(int shape) {
    return (shape & PE) == 0 ? 1 : Chip.PES_PER_MAB;
  }

  static int lanes(int shape) {
    return pes(shape) * mabs(shape) * l1bs(shape);
  }

  /** Returns the lane that holds a PE's value. */
  static int lane(int shape, int l1b, int mab, int pe) {
    return ((pe & (pes(shape) - 1)) * mabs(shape) + (mab & (mabs(shape) - 1))) * l1bs(shape)
        + (l1b & (l1bs(shape) - 1));
  }

  /** Returns the lane of a PE, given its number in the L2B or on the chip. */
  static int laneOfPe(int shape, int unit) {
    return lane(shape, unit / Chip.PES_PER_L1B, unit / Chip.PES_PER_MAB, unit);
  }

  static int l1b(int shape, int lane) {
    return lane % l1bs(shape);
  }

  static int mab(int shape, int lane) {
    return lane / l1bs(shape) % mabs(shape);
  }

  static int pe(int shape, int lane) {
    return lane / (l1bs(shape) * mabs(shape));
  }

  /** Returns, for each lane of shape {@code to}, the lane of shape {@code from} of the same PE. */
  static int[] projection(int from, int to) {
    int[] table = PROJECTIONS.get(from * COUNT + to);
    if (table != null) {
      return table;
    }
    table = new int[lanes(to)];
    for (int lane = 0; lane < table.length; lane++) {
      table[lane] = lane(from, l1b(to, lane), mab(to, lane), pe(to, lane));
    }
    return PROJECTIONS.put(from * COUNT + to, table);
  }
}
