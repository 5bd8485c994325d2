package dev.lockstep.targets.vc4;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.targets.language.Feature;
import dev.lockstep.targets.language.RandomSeries;
import java.util.Set;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

class RandomQpuKernelsTest {
  /** Each count has its own share of the VPM. The largest work-group needs five QPUs. */
  private static final int[] QPUS = {12, 5, 12, 7};

  @Test
  void compiledKernelsAgreeWithTheInterpreter() {
    LongFunction<EmulatedDevice> devices =
        seed ->
            new Vc4Device(QPUS[(int) (seed % 31 % QPUS.length)], Budget.effort(seed % 5 / 4, seed));
    assertThat(RandomSeries.differences(devices, Set.of(Feature.DOUBLES), 40)).isEmpty();
  }
}
