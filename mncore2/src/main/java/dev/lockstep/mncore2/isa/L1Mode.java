package dev.lockstep.mncore2.isa;

import java.util.List;

/** How a transfer lays the 64 PEs of an L1B over L1BM, in the order of the codes. */
public enum L1Mode {
  /** Every PE has the same long word. */
  PE_BROADCAST("l1bmp", 1),
  /** Every MAB has the same four. */
  MAB("l1bmm", 4),
  /** Each run of four MABs has the same four. */
  FOUR_MABS("l1bmm4", 16),
  /** Every PE has its own. */
  DISTRIBUTE("l1bmd", 64);

  public static final List<L1Mode> ALL = List.of(values());

  /** The second long word of a double-width transfer lies this far after the first. */
  public static final int SECOND_WORD_OFFSET = 4;

  private final String mnemonic;
  private final int longWords;

  L1Mode(String mnemonic, int longWords) {
    this.mnemonic = mnemonic;
    this.longWords = longWords;
  }

  public String mnemonic() {
    return mnemonic;
  }

  /** Returns what begins the mnemonic of a reduction, for the two modes that have them. */
  public String reduceMnemonic() {
    return this == MAB ? "l1bmr" : "l1bmr4";
  }

  /** Returns what the first address must be a multiple of. */
  public int alignment(boolean doubleWidth) {
    return (this == FOUR_MABS ? MAB : this).stride(doubleWidth);
  }

  /** Returns how far the address moves in a cycle. */
  public int stride(boolean doubleWidth) {
    return (doubleWidth && this != PE_BROADCAST) ? 2 * longWords : longWords;
  }

  /** Returns how many consecutive MABs share their long words. */
  public int sharingMabs() {
    return Math.min(Chip.MABS_PER_L1B, Chip.PES_PER_L1B / longWords);
  }

  /** Returns the place of a PE's first long word within a cycle. */
  public int offset(int mab, int pe, boolean doubleWidth) {
    int block = mab / sharingMabs() * Chip.PES_PER_MAB * (doubleWidth ? 2 : 1);
    return this == PE_BROADCAST ? 0 : block + pe;
  }
}
