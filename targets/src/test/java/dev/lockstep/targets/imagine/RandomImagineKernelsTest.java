package dev.lockstep.targets.imagine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Source;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.targets.language.Feature;
import dev.lockstep.targets.language.RandomSeries;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Holds random kernels to the interpreter. {@code -Dkernels=2000} runs a long series, and {@code
 * -Dkernels.first=SEED} starts it elsewhere.
 */
class RandomImagineKernelsTest {
  private static final int USUAL_COUNT = 4;

  @Test
  void kernelsOfStreamsAgreeOnRandomMachines() {
    assertThat(RandomSeries.differences(40, RandomImagineKernelsTest::ofStreams)).isEmpty();
  }

  private static RandomSeries.Trial ofStreams(long seed) {
    StreamKernel kernel = new StreamKernel(seed);
    ImagineDevice device = new ImagineDevice(kernel.machine, Budget.QUICK);
    return new RandomSeries.Trial(
        kernel.source(),
        () ->
            RandomSeries.agrees(
                device, Program.compile(kernel.source()), kernel.grid, kernel::arguments));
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
