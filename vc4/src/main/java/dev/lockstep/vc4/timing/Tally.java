package dev.lockstep.vc4.timing;

import java.util.Arrays;

/** The instructions and stalls of some part of a program, summed over all QPUs. */
public final class Tally {
  /** An instruction covers its 16 lanes in four clocks. */
  public static final int ISSUE_CYCLES = 4;

  long instructions;
  final long[] stalls = new long[Stall.ALL.size()];

  public long instructions() {
    return instructions;
  }

  public long stalled(Stall cause) {
    return stalls[cause.ordinal()];
  }

  public long cycles() {
    return instructions * ISSUE_CYCLES + Arrays.stream(stalls).sum();
  }

  void add(Tally other) {
    instructions += other.instructions;
    Arrays.setAll(stalls, cause -> stalls[cause] + other.stalls[cause]);
  }
}
