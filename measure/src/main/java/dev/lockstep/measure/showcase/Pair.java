package dev.lockstep.measure.showcase;

import dev.lockstep.compiler.Program;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.targets.Targets;
import dev.lockstep.targets.opencl.Installed;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one showcase kernel fared on one target.
 *
 * @param error the greatest, or NaN if it did not run
 * @param cost null unless it ran on an emulated machine
 * @param reason why it did not run
 */
public record Pair(
    Exhibit exhibit,
    Targets target,
    Verdict verdict,
    double error,
    EmulatedDevice.@Nullable Cost cost,
    List<Diagnostic> reason) {
  /** The outcomes. */
  public enum Verdict {
    RIGHT,
    WRONG,
    /** The target would not build or launch the kernel. */
    REFUSED,
    /** No OpenCL driver is installed. */
    SKIPPED
  }

  /** Runs a kernel of a folder on a device of its own. */
  public static Pair run(Path folder, Exhibit exhibit, Targets target) {
    Source source = Source.read(folder.resolve(exhibit.spelling() + ".cl"));
    Program program = Program.compile(source, Program.Options.NONE);
    if (target == Targets.OPENCL && Installed.all().isEmpty()) {
      return new Pair(exhibit, target, Verdict.SKIPPED, Double.NaN, null, List.of());
    }
    Exhibit.Trial trial = exhibit.trial();
    try (Device device = target.open(Targets.Settings.usual())) {
      device.build(program, null).launch(trial.grid(), trial.arguments());
      double error = greatestError(trial);
      return new Pair(
          exhibit,
          target,
          error <= exhibit.tolerance(target) ? Verdict.RIGHT : Verdict.WRONG,
          error,
          device instanceof EmulatedDevice machine ? machine.cost() : null,
          List.of());
    } catch (InputException e) {
      return new Pair(exhibit, target, Verdict.REFUSED, Double.NaN, null, e.diagnostics());
    }
  }

  /** A NaN among the results makes it NaN, which no tolerance admits. */
  private static double greatestError(Exhibit.Trial trial) {
    double greatest = 0;
    for (Map.Entry<Integer, double[]> output : trial.expected().entrySet()) {
      Object found = trial.arguments()[output.getKey()];
      double[] expected = output.getValue();
      for (int i = 0; i < expected.length; i++) {
        double error = Math.abs(Array.getDouble(found, i) - expected[i]);
        greatest = Math.max(greatest, trial.relative() ? error / Math.abs(expected[i]) : error);
      }
    }
    return greatest;
  }

  public double tolerance() {
    return exhibit.tolerance(target);
  }
}
