package dev.lockstep.mncore2.isa;

/** The transfers between L2BM and the eight L1BMs under it. */
public enum L2Form {
  BROADCAST("l2bmb", true, false, 1, 16, 16),
  BROADCAST_TO_PAIRS("l2bmb2", true, false, 2, 64, 16),
  DISTRIBUTE("l2bmd", true, false, 0, 64, 8),
  REDUCE("l2bmr", false, true, 1, 16, 16),
  REDUCE_PAIRS("l2bmr2", false, true, 2, 64, 16),
  GATHER("l2bmd", false, true, 0, 64, 8),
  /** From L1BM to L1BM; the L2BM address field holds the destination. */
  MULTICAST("l2bmi", true, true, 0, 16, 16);

  private final String mnemonic;
  private final boolean writesL1;
  private final boolean readsL1;
  private final int code;
  private final int l2Stride;
  private final int l1Stride;

  L2Form(String mnemonic, boolean writesL1, boolean readsL1, int code, int l2Stride, int l1Stride) {
    this.mnemonic = mnemonic;
    this.writesL1 = writesL1;
    this.readsL1 = readsL1;
    this.code = code;
    this.l2Stride = l2Stride;
    this.l1Stride = l1Stride;
  }

  static L2Form decode(boolean writesL1, boolean readsL1, int code) {
    for (L2Form form : values()) {
      if (form.writesL1 == writesL1 && form.readsL1 == readsL1 && form.code == code) {
        return form;
      }
    }
    throw new UndefinedField(
        PeFields.L2_MODE, "no L2BM transfer in this direction has mode " + code);
  }

  public String mnemonic() {
    return mnemonic;
  }

  public boolean writesL1() {
    return writesL1;
  }

  public boolean readsL1() {
    return readsL1;
  }

  public int code() {
    return code;
  }

  /** Returns the long words of L2BM that a cycle covers. */
  public int l2Stride() {
    return l2Stride;
  }

  /** Returns the long words of each L1BM that a cycle covers. */
  public int l1Stride() {
    return l1Stride;
  }

  /** Returns how many consecutive L1Bs meet in one place of L2BM. */
  public int sharingL1bs() {
    return Chip.L1BS_PER_L2B * l1Stride / l2Stride;
  }

  public boolean reduces() {
    return this == REDUCE || this == REDUCE_PAIRS;
  }
}
