package dev.lockstep.compiler.schedule;

import java.util.List;

/**
 * One way to do an operation.
 *
 * @param claims its reservation table
 * @param duration for how long from its time the schedule must go on, as for delay slots
 */
public record Alternative(List<Claim> claims, int duration) {
  public Alternative {
    claims = List.copyOf(claims);
  }

  /** Makes one that may stand in the last instruction. */
  public static Alternative of(Claim... claims) {
    return new Alternative(List.of(claims), 1);
  }
}
