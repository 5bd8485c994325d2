package dev.lockstep.targets.vc4;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.targets.language.Feature;
import dev.lockstep.targets.language.RandomSeries;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RandomQpuKernelsTest {
  /** Each count has its own share of the VPM. The largest work-group needs five QPUs. */
  private static final int[] QPUS = {12, 5, 12, 7};

  private static final Set<Feature> LACKING = Set.of(Feature.DOUBLES);

  private static EmulatedDevice device(long seed) {
    return new Vc4Device(QPUS[(int) (seed % 31 % QPUS.length)], Budget.effort(seed % 5 / 4, seed));
  }

  @Test
  void compiledKernelsAgreeWithTheInterpreter() {
    assertThat(RandomSeries.differences(RandomQpuKernelsTest::device, LACKING, 40)).isEmpty();
  }

  /** Before a barrier, this kernel reads file B twice in one step while no accumulator is free. */
  @Test
  void anOperandThatChangesFilesLeavesTheAddressOfACallAlone() {
    long seed = 920_000;
    assertThat(RandomSeries.trial(device(seed), LACKING, seed).agrees().getAsBoolean()).isTrue();
  }
}
