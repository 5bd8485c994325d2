package dev.lockstep.mncore2.isa;

import java.util.List;

/** The memories that an MV instruction joins, in the order of the codes. */
public enum MvRoute {
  PDM_TO_DRAM(Memory.PDM, Memory.DRAM),
  PDM_TO_L2BM(Memory.PDM, Memory.L2BM),
  DRAM_TO_L2BM(Memory.DRAM, Memory.L2BM),
  PDM_TO_PDM(Memory.PDM, Memory.PDM),
  DRAM_TO_PDM(Memory.DRAM, Memory.PDM),
  L2BM_TO_PDM(Memory.L2BM, Memory.PDM),
  L2BM_TO_DRAM(Memory.L2BM, Memory.DRAM);

  public static final List<MvRoute> ALL = List.of(values());

  private final Memory source;
  private final Memory destination;

  MvRoute(Memory source, Memory destination) {
    this.source = source;
    this.destination = destination;
  }

  public Memory source() {
    return source;
  }

  public Memory destination() {
    return destination;
  }

  /** Tells whether the wide address field is the source's. DRAM gets it first, L2BM never. */
  public boolean sourceHasWideField() {
    return destination != Memory.DRAM && source != Memory.L2BM;
  }
}
