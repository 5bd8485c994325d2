package dev.lockstep.targets.language;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Interpreter;
import dev.lockstep.targets.EmulatedDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;

/**
 * Holds an emulated machine to the interpreter under that machine's arithmetic. {@code
 * -Dkernels=2000} runs a long series, {@code -Dkernels.first=SEED} starts it elsewhere, and {@code
 * -Dkernels=1} also prints the kernel.
 */
public final class RandomSeries {
  private RandomSeries() {}

  /** Returns a line for each kernel that fails or writes other values. */
  public static List<String> differences(
      LongFunction<EmulatedDevice> deviceForSeed, Set<Feature> lacking, int usualCount) {
    long first = Long.getLong("kernels.first", 0);
    long count = Long.getLong("kernels", usualCount);
    List<String> differences = new ArrayList<>();
    for (long seed = first; seed < first + count; seed++) {
      RandomKernel kernel = new RandomKernel(seed, lacking);
      System.out.print(count == 1 ? kernel.source() : "");
      String problem;
      try {
        problem = agrees(kernel, deviceForSeed.apply(seed)) ? null : "writes other values";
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

  private static boolean agrees(RandomKernel kernel, EmulatedDevice device) {
    Program program = Program.compile(kernel.source());
    Kernel plain = program.kernel(null, device.arithmetic());
    Object[] expected = kernel.arguments();
    Arguments bound = Arguments.bind(plain.signature(), expected);
    Interpreter.run(plain, device.arithmetic(), kernel.grid(), bound, _ -> {});
    Object[] found = kernel.arguments();
    device.build(program, null).launch(kernel.grid(), found);
    return Arrays.deepEquals(found, expected);
  }
}
