package dev.lockstep.mncore2.isa;

/** The dimensions of MN-Core 2: 4 groups of 2 L2Bs of 8 L1Bs of 16 MABs of 4 PEs. */
public final class Chip {
  public static final int GROUPS = 4;
  public static final int L2BS_PER_GROUP = 2;
  public static final int L2BS = GROUPS * L2BS_PER_GROUP;
  public static final int L1BS_PER_L2B = 8;
  public static final int MABS_PER_L1B = 16;
  public static final int PES_PER_MAB = 4;
  public static final int PES_PER_L1B = MABS_PER_L1B * PES_PER_MAB;
  public static final int PES_PER_L2B = L1BS_PER_L2B * PES_PER_L1B;

  /** One instruction word is one step, which runs for this many cycles. */
  public static final int CYCLES = 4;

  /** The 32-bit words that a PE's data paths carry in a cycle: two long words. */
  public static final int BUS_WORDS = 4;

  /** Entries in a group's table of DRAM addresses. */
  public static final int DAR_ENTRIES = 1024;

  /** Physical rows in a plane of the matrix register. */
  public static final int MATRIX_ROWS = 16;

  private Chip() {}
}
