package dev.lockstep.measure.sweep;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The timing of one setting.
 *
 * @param rates a sample each, in the sweep's unit
 * @param failure why there are none, or null
 */
public record Trial(Setting setting, Work work, List<Double> rates, @Nullable String failure) {
  /**
   * What one step or launch does.
   *
   * @param units its rate if it took a second
   * @param gigabytes the least that it reads from and writes to memory
   */
  public record Work(double units, double gigabytes) {}

  /** Returns the median. */
  public double rate() {
    List<Double> sorted = rates.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** Returns the time of a step or a launch. */
  public double seconds() {
    return work.units() / rate();
  }

  /** Returns the GB/s that memory would have to move, if there were no caches. */
  public double traffic() {
    return work.gigabytes() / seconds();
  }

  /** Returns the rate that a bandwidth allows. */
  double limit(double bandwidth) {
    return bandwidth * work.units() / work.gigabytes();
  }
}
