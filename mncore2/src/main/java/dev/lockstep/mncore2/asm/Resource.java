package dev.lockstep.mncore2.asm;

import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;

/** The things that the expressions of one step must share or take turns at. */
enum Resource {
  ALU("the ALU"),
  MAU("the MAU"),
  MATRIX_WRITE("the matrix register's write port"),
  MATRIX_READ("the matrix register's read port"),
  PLANE_X("matrix plane X"),
  PLANE_Y("matrix plane Y"),
  L1BM("L1BM's port to the PEs"),
  TO_PES("the path from L1BM to the PEs"),
  FROM_PES("the path from the PEs to L1BM"),
  L2BM("the path between L2BM and L1BM"),
  DAR_WRITE("the DAR's write port"),
  WAIT("the wait tag"),
  FLOW("the choice of nop or noforward"),
  FLUSH("the zero-flush mask"),
  WRITE_GRF0("the write port of GRF0"),
  WRITE_GRF1("the write port of GRF1"),
  WRITE_T("the write port of T"),
  WRITE_LM0("the write port of LM0"),
  WRITE_LM1("the write port of LM1"),
  WRITE_MASK_REGISTER("the write port of the mask register");

  private static final Resource[] ALL = values();

  private final String description;

  Resource(String description) {
    this.description = description;
  }

  static Resource writePort(Memory memory) {
    return ALL[WRITE_GRF0.ordinal() + memory.host().ordinal()];
  }

  static Resource of(Step.Plane plane) {
    return plane == Step.Plane.X ? PLANE_X : PLANE_Y;
  }

  static int count() {
    return ALL.length;
  }

  String description() {
    return description;
  }
}
