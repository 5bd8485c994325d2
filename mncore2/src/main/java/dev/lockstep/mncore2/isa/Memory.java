package dev.lockstep.mncore2.isa;

import java.util.List;

/**
 * Every memory of the chip. Addresses count 32-bit words inside a PE, entries in the mask register,
 * and long words above the PE. The first five are in the order of their source codes.
 */
public enum Memory {
  GRF0("r", "GREG0", Level.PE, 512),
  GRF1("s", "GREG1", Level.PE, 512),
  T("t", "TREG", Level.PE, Chip.CYCLES * Chip.BUS_WORDS),
  LM0("m", "LM0", Level.PE, 4096),
  LM1("n", "LM1", Level.PE, 4096),
  MASK_REGISTER("omr", "OMR", Level.PE, 32),
  LM0_BASE("mb", "LM0_BASE", Level.PE, 1),
  LM1_BASE("nb", "LM1_BASE", Level.PE, 1),
  L1BM("b", "L1BM", Level.L1B, 8192),
  L2BM("c", "L2BM", Level.L2B, 32768),
  PDM("p", "PDM", Level.GROUP, 1 << 19),
  DRAM("d", "DRAM", Level.GROUP, 1 << 29);

  /** The memories that the units of a PE read and write by address. */
  public static final List<Memory> DATA = List.of(GRF0, GRF1, T, LM0, LM1);

  private final String letters;
  private final String dumpName;
  private final Level level;
  private final int size;

  Memory(String letters, String dumpName, Level level, int size) {
    this.letters = letters;
    this.dumpName = dumpName;
    this.level = level;
    this.size = size;
  }

  /** Returns its name in an operand, after {@code $} and the width. */
  public String letters() {
    return letters;
  }

  public String dumpName() {
    return dumpName;
  }

  /** Returns the level whose units have one each. */
  public Level level() {
    return level;
  }

  /** Returns the number of addresses, a power of two. */
  public int size() {
    return size;
  }

  public boolean isLocal() {
    return this == LM0 || this == LM1;
  }

  /** Returns the base address register of a local memory. */
  public Memory base() {
    return this == LM0 ? LM0_BASE : LM1_BASE;
  }

  /** Returns the memory whose fields, port and mask bit this one uses. */
  public Memory host() {
    return this == LM0_BASE ? LM0 : this == LM1_BASE ? LM1 : this;
  }
}
