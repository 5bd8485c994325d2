package dev.lockstep.vc4.timing;

import dev.lockstep.core.Span;
import java.util.List;

/**
 * Where the time of all launches went.
 *
 * @param cycles from start to end, with what the host needs to launch
 * @param launchCycles that part of them
 * @param lines those that ran, the most costly first
 */
public record Profile(long cycles, long launchCycles, Tally total, List<Line> lines) {
  /** A line of source, with every word that it became. */
  public record Line(Span span, Tally tally) {}

  public double seconds() {
    return cycles / Costs.CYCLES_PER_SECOND;
  }
}
