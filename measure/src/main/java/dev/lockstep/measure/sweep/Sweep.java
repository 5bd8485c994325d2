package dev.lockstep.measure.sweep;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Span;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.EmulatedDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Times every setting of a subject, each on a fresh device and once it has warmed up.
 *
 * @param samples how often each is timed
 */
public record Sweep(Subject subject, Supplier<Device> devices, int samples) {
  public static final int MOST_SAMPLES = 1000;

  /** A kernel that ran past its limit is still running, and would spoil all later timings. */
  private static final String FATAL_RULE = "time-limit";

  static InputException error(String rule, String message) {
    return new InputException(Diagnostic.error(Span.ofFile("<sweep>"), rule, message));
  }

  /**
   * Runs it, and tells of each trial as it ends. A setting that cannot run is a trial with a
   * failure.
   *
   * @throws InputException if none can
   */
  public Results run(Consumer<Trial> finished) {
    List<Setting> settings = subject.settings();
    List<Trial> trials = new ArrayList<>();
    List<InputException> failures = new ArrayList<>();
    try (Progress progress = Progress.of("timing")) {
      for (Setting setting : settings) {
        trials.add(trial(setting, failures));
        finished.accept(trials.getLast());
        progress.at(trials.size(), settings.size());
      }
    }
    if (failures.size() == settings.size()) {
      throw failures.getFirst();
    }
    try (Progress _ = Progress.of("timing the memory");
        Device device = open()) {
      return new Results(
          device.name(), subject.unit(), subject.kind(), Bandwidth.measure(device), trials);
    }
  }

  private Device open() {
    Device device = devices.get();
    if (device instanceof EmulatedDevice) {
      throw error(
          "target",
          "a sweep times cpu or opencl; for an emulated machine, `run` counts the cycles");
    }
    return device;
  }

  private Trial trial(Setting setting, List<InputException> failures) {
    Device device = open();
    Trial trial;
    try {
      Subject.Prepared prepared = subject.prepare(setting, device);
      trial = new Trial(setting, prepared.work(), Sampler.rates(prepared, device, samples), null);
    } catch (InputException e) {
      Diagnostic first = e.diagnostics().getFirst();
      if (first.rule().equals(FATAL_RULE)) {
        throw e;
      }
      failures.add(e);
      trial = new Trial(setting, new Trial.Work(0, 0), List.of(), first.message());
    }
    device.close();
    return trial;
  }
}
