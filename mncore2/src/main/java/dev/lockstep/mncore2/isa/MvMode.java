package dev.lockstep.mncore2.isa;

/** How an MV instruction pairs the units at its two ends, in the order of the codes. */
public enum MvMode {
  /** One named unit to another. */
  SINGLE("mvp", ""),
  /** The same in all four groups. */
  PARALLEL("mvp", ""),
  /** Both L2Bs of a group share the data. */
  PAIR("mvb2", "mvr2"),
  /** The four L2Bs of the same number share it. */
  QUAD("mvb4", "mvr4"),
  /** All eight share it. */
  ALL("mvb", "mvr"),
  /** One PDM is dealt out to all L2Bs or all DRAMs. */
  DISTRIBUTE("mvd", "");

  private final String copyMnemonic;
  private final String reduceMnemonic;

  MvMode(String copyMnemonic, String reduceMnemonic) {
    this.copyMnemonic = copyMnemonic;
    this.reduceMnemonic = reduceMnemonic;
  }

  public String copyMnemonic() {
    return copyMnemonic;
  }

  public String reduceMnemonic() {
    return reduceMnemonic;
  }

  /** Tells whether it broadcasts towards L2BM and reduces on the way back. */
  public boolean isShared() {
    return !reduceMnemonic.isEmpty();
  }
}
