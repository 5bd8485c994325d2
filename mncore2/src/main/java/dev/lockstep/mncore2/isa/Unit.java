package dev.lockstep.mncore2.isa;

import java.util.List;

/** The units that deliver values to a PE, in the order of their codes. */
public enum Unit {
  MAU,
  ALU,
  L1BM,
  MATRIX_READ;

  public static final List<Unit> ALL = List.of(values());
}
