package dev.lockstep.targets.imagine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Interpreter;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Source;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.targets.language.Feature;
import dev.lockstep.targets.language.RandomSeries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Holds random kernels to the interpreter. {@code -Dkernels=2000} runs a long series, and {@code
 * -Dkernels.first=SEED} starts it elsewhere.
 */
class RandomImagineKernelsTest {
  private static final int USUAL_COUNT = 4;
  private static final long FIRST = Long.getLong("kernels.first", 0);

  @Test
  void kernelsOfStreamsAgreeOnRandomMachines() {
    List<String> differences = new ArrayList<>();
    long count = Long.getLong("kernels", 40);
    for (long seed = FIRST; seed < FIRST + count; seed++) {
      StreamKernel kernel = new StreamKernel(seed);
      System.out.print(count == 1 ? kernel.source() : "");
      String problem;
      try {
        problem = agrees(kernel) ? null : "writes other values";
      } catch (RuntimeException e) {
        problem = "fails with " + e + Arrays.stream(e.getStackTrace()).limit(3).toList();
      }
      if (problem != null) {
        differences.add("seed " + seed + " " + problem);
        System.out.println(differences.getLast());
      }
    }
    assertThat(differences).isEmpty();
  }

  private static boolean agrees(StreamKernel kernel) {
    Program program = Program.compile(kernel.source());
    ImagineDevice device = new ImagineDevice(kernel.machine, Budget.QUICK);
    Kernel plain = program.kernel(null, device.arithmetic());
    Object[] expected = kernel.arguments();
    Interpreter.run(
        plain,
        device.arithmetic(),
        kernel.grid,
        Arguments.bind(plain.signature(), expected),
        _ -> {});
    Object[] found = kernel.arguments();
    device.build(program, null).launch(kernel.grid, found);
    return Arrays.deepEquals(found, expected);
  }

  /**
   * These work on long integers and vectors, so they get a larger store. Some have loops or
   * addresses that Imagine refuses.
   */
  @Test
  void kernelsOfTheWholeLanguageAgree() {
    Description large =
        Description.read(Source.of("large", "format 1\nmicrocode 32768\nscratchpad 2048"));
    List<String> all =
        RandomSeries.differences(
            _ -> new ImagineDevice(large, Budget.QUICK), EnumSet.allOf(Feature.class), USUAL_COUNT);
    assertThat(all).hasSizeLessThanOrEqualTo((int) (Long.getLong("kernels", USUAL_COUNT) / 4));
    assertThat(
            all.stream()
                .filter(line -> !line.matches("(?s).*(has no small bound|depends on data).*")))
        .isEmpty();
  }
}
