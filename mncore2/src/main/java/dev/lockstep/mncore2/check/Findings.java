package dev.lockstep.mncore2.check;

import dev.lockstep.core.CheckResult;
import dev.lockstep.core.Diagnostic;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * What can be said of a legal program without running it.
 *
 * @param diagnostics warnings of what passes on the emulator and may fail on the hardware or on
 *     other data, in the order of the lines
 */
public record Findings(
    List<Diagnostic> diagnostics,
    int steps,
    int moves,
    List<Occupancy> occupancy,
    List<NopAdvice> nops)
    implements CheckResult {
  @Override
  public int words() {
    return steps + moves;
  }

  /** This checker always finds all. */
  @Override
  public boolean mayHaveMore(Diagnostic.Severity severity) {
    return false;
  }

  /** Returns the unit or port that needs the most steps. */
  public Occupancy bottleneck() {
    return Collections.max(occupancy, Comparator.comparingInt(Occupancy::least));
  }

  /**
   * Returns a number of lines that these instructions need, however they are ordered and packed.
   */
  public int lowerBound() {
    return bottleneck().least() + moves;
  }
}
