package dev.lockstep.mncore2.check;

/** The ways in which a word reaches a memory. The hazard rules are stated between them. */
public enum Route {
  REGISTER_WRITE(true),
  REGISTER_READ(false),
  LOCAL_WRITE(true),
  LOCAL_READ(false),
  L1_WRITE_FROM_PES(true),
  L1_READ_TO_PES(false),
  L1_WRITE_FROM_L2(true),
  L1_WRITE_BY_MULTICAST(true),
  /** Towards L2BM, or for a multicast. */
  L1_READ_UPWARDS(false),
  L2_WRITE_FROM_L1(true),
  L2_READ_TO_L1(false),
  L2_READ_BY_MV(false);

  private final boolean write;

  Route(boolean write) {
    this.write = write;
  }

  public boolean isWrite() {
    return write;
  }
}
