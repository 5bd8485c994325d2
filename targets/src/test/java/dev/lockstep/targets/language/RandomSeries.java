package dev.lockstep.targets.language;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.Interpreter;
import dev.lockstep.targets.EmulatedDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/**
 * Holds an emulated machine to the interpreter under that machine's arithmetic. {@code
 * -Dkernels=2000} runs a long series, {@code -Dkernels.first=SEED} starts it elsewhere, and {@code
 * -Dkernels=1} also prints the kernel.
 */
public final class RandomSeries {
  private RandomSeries() {}

  /** A kernel that is made from a seed, and the test of whether a machine runs it rightly. */
  public record Trial(String source, BooleanSupplier agrees) {}

  /** Returns a line for each kernel of the whole language that fails or writes other values. */
  public static List<String> differences(
      LongFunction<EmulatedDevice> deviceForSeed, Set<Feature> lacking, int usualCount) {
    return differences(usualCount, seed -> trial(deviceForSeed.apply(seed), lacking, seed));
  }

  /** Does the same for any kind of kernel. */
  public static List<String> differences(int usualCount, LongFunction<Trial> trials) {
    long first = Long.getLong("kernels.first", 0);
    long count = Long.getLong("kernels", usualCount);
    List<String> differences = new ArrayList<>();
    for (long seed = first; seed < first + count; seed++) {
      Trial trial = trials.apply(seed);
      System.out.print(count == 1 ? trial.source() : "");
      String problem;
      try {
        problem = trial.agrees().getAsBoolean() ? null : "writes other values";
      } catch (RuntimeException e) {
        problem = "fails with " + e + " in " + Arrays.stream(e.getStackTrace()).limit(3).toList();
      }
      if (problem != null) {
        differences.add("seed " + seed + " " + problem);
        System.out.println(differences.getLast());
      }
    }
    return differences;
  }

  /** Makes one kernel of the whole language. */
  public static Trial trial(EmulatedDevice device, Set<Feature> lacking, long seed) {
    RandomKernel kernel = new RandomKernel(seed, lacking);
    return new Trial(
        kernel.source(),
        () -> agrees(device, Program.compile(kernel.source()), kernel.grid(), kernel::arguments));
  }

  /** Tells whether a machine writes what the interpreter does, each to arguments of its own. */
  public static boolean agrees(
      EmulatedDevice device, Program program, Grid grid, Supplier<Object[]> arguments) {
    Object[] found = arguments.get();
    device.build(program, null).launch(grid, found);
    Kernel plain = program.kernel(null, device.arithmetic());
    Object[] expected = arguments.get();
    Interpreter.run(
        plain, device.arithmetic(), grid, Arguments.bind(plain.signature(), expected), _ -> {});
    return Arrays.deepEquals(found, expected);
  }
}
