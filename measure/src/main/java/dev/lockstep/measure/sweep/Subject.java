package dev.lockstep.measure.sweep;

import dev.lockstep.core.InputException;
import dev.lockstep.targets.Device;
import java.util.List;
import java.util.function.LongConsumer;

/** What a {@link Sweep} times. */
public interface Subject {
  /**
   * One setting, ready to run.
   *
   * @param least how many steps or launches it needs together to be at its best
   */
  record Prepared(Trial.Work work, LongConsumer runTimes, int least) {}

  String unit();

  /** Returns the factor whose values are different jobs, and not ways to do one. */
  String kind();

  List<Setting> settings();

  /**
   * Builds a setting, which lasts until the device is closed.
   *
   * @throws InputException if it cannot run
   */
  Prepared prepare(Setting setting, Device device);
}
