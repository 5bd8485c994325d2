package dev.lockstep.vc4.isa;

import java.util.List;

/** The conditions of a branch. The codes between the last suffix and "always" are reserved. */
public final class BranchCondition {
  public static final List<String> SUFFIXES =
      List.of(
          "allz", "allnz", "anyz", "anynz", "alln", "allnn", "anyn", "anynn", "allc", "allnc",
          "anyc", "anync");

  public static final int ALWAYS = 15;

  private BranchCondition() {}
}
