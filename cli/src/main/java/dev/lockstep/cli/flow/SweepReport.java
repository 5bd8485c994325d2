package dev.lockstep.cli.flow;

import dev.lockstep.cli.Json;
import dev.lockstep.flow.Figures;
import dev.lockstep.measure.sweep.FlowSweep;
import dev.lockstep.measure.sweep.Results;
import dev.lockstep.measure.sweep.Trial;
import java.util.DoubleSummaryStatistics;

/** What is said of a sweep. */
final class SweepReport {
  private static final int VERSION = 1;

  private SweepReport() {}

  static String line(Trial trial, String unit) {
    if (trial.failure() != null) {
      return trial.setting() + ": " + trial.failure() + "\n";
    }
    DoubleSummaryStatistics spread =
        trial.rates().stream().mapToDouble(Double::doubleValue).summaryStatistics();
    return "%s: %s %s (%s to %s)%s\n"
        .formatted(
            trial.setting(),
            Figures.brief(trial.rate()),
            unit,
            Figures.brief(spread.getMin()),
            Figures.brief(spread.getMax()),
            unit.equals(FlowSweep.UNIT)
                ? ""
                : ", " + Figures.brief(1e6 * trial.seconds()) + " us a launch");
  }

  static String best(Results results) {
    StringBuilder text =
        new StringBuilder("best of " + results.trials().size() + " on " + results.name());
    if (results.bandwidth() > 0) {
      text.append(", whose memory moves " + Figures.brief(results.bandwidth()) + " GB/s");
    }
    text.append(":\n");
    results.best().forEach(trial -> text.append("  ").append(line(trial, results.unit())));
    return text.toString();
  }

  static Json json(Results results) {
    return new Json()
        .with("version", VERSION)
        .with("name", results.name())
        .with("unit", results.unit())
        .with("bandwidth_gb_per_s", results.bandwidth() > 0 ? results.bandwidth() : null)
        .with("trials", results.trials().stream().map(SweepReport::json).toList())
        .with("best", results.best().stream().map(SweepReport::json).toList());
  }

  private static Json json(Trial trial) {
    Json setting = new Json();
    trial.setting().values().forEach(setting::with);
    Json json = new Json().with("setting", setting).with("samples", trial.rates());
    return trial.failure() != null
        ? json.with("failure", trial.failure())
        : json.with("median", trial.rate())
            .with("seconds", trial.seconds())
            .with("gb_per_s", trial.traffic());
  }
}
