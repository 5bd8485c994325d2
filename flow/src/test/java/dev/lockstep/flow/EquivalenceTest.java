package dev.lockstep.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.flow.cases.Case;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.ReferenceDevice;
import dev.lockstep.targets.cpu.CpuDevice;
import dev.lockstep.targets.opencl.Installed;
import dev.lockstep.targets.opencl.OpenClDevice;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A flow's numbers depend on its setup, and not on how it is run. */
class EquivalenceTest {
  private static final Tuning PLAIN = new Tuning(null, true, Tuning.Padding.NEVER, false);

  private static double[] run(Flow flow, int... batches) {
    IntStream.of(batches).forEach(flow::advance);
    return Flows.state(flow);
  }

  private static Size size(Random random) {
    return random.nextBoolean()
        ? new Size(random.nextInt(1, 150), random.nextInt(1, 120))
        : new Size(random.nextInt(1, 40), random.nextInt(1, 14), random.nextInt(2, 30));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void threadsBlocksAndLayoutsChangeNoBit(int seed) {
    Random random = new Random(seed * 7919L);
    Setup setup = Flows.jumble(random, size(random), Precision.values()[seed % 2]);
    double[] expected = run(Flow.start(setup, Flows.cpu(1), PLAIN), 45);
    for (int threads : new int[] {1, 2, 5}) {
      Tuning tuning =
          new Tuning(null, true, Tuning.Padding.values()[random.nextInt(3)], threads != 2);
      Hardware tiny = new Hardware(1L << random.nextInt(10, 22), 1 << random.nextInt(12, 17), 64);
      try (Device device = Flows.cpu(threads)) {
        assertThat(run(new Flow(setup, new Stepper(setup, device, tuning, tiny)), 3, 41, 1))
            .isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1, SINGLE", "5, DOUBLE"})
  void vectorCodeHasTheInterpretersBits(int depth, Precision precision) {
    Setup setup = Flows.jumble(new Random(depth), new Size(70, 6, depth), precision);
    Device vectors = new CpuDevice(CpuDevice.Options.of(2).with(CpuDevice.Mode.VECTOR), _ -> {});
    assertThat(run(Flow.start(setup, vectors), 7))
        .isEqualTo(run(Flow.start(setup, new ReferenceDevice(_ -> {})), 7));
  }

  @ParameterizedTest
  @CsvSource({"1, SINGLE, 1e-6", "1, DOUBLE, 1e-14", "9, SINGLE, 1e-6", "9, DOUBLE, 1e-14"})
  void aDriverAgrees(int depth, Precision precision, double tolerance) {
    assumeTrue(System.getenv("LOCKSTEP_REQUIRE_OPENCL") != null || !Installed.all().isEmpty());
    Setup setup = Flows.jumble(new Random(depth), new Size(45, 21, depth), precision);
    Tuning tuning =
        new Tuning(depth == 1 ? null : new Size(8, 4, 2), true, Tuning.Padding.ALWAYS, true);
    try (Device driver = new OpenClDevice(null);
        Flow flow = Flow.start(setup, driver, tuning)) {
      assertThat(run(flow, 100, 101))
          .containsExactly(run(Flow.start(setup, Flows.cpu(2)), 201), within(tolerance));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4096})
  void theTextbooksFormulasGiveTheSame(int seed) {
    Setup setup =
        Flows.jumble(new Random(seed), new Size(20, 12, 1 + seed % 2 * 4), Precision.DOUBLE);
    Flow textbook =
        Flow.start(setup, Flows.cpu(1), new Tuning(null, false, Tuning.Padding.NEVER, true));
    assertThat(textbook.source()).doesNotContain("drift");
    assertThat(run(textbook, 60))
        .containsExactly(run(Flow.start(setup, Flows.cpu(1)), 60), within(1e-14));
  }

  @Test
  void theShowcaseKernelIsTheGeneratedOne() {
    Flow flow =
        Flow.start(
            Case.CAVITY.setUp(Case.CAVITY.usual(new Size(32, 32)), null),
            new ReferenceDevice(_ -> {}));
    assertThat(Path.of(System.getProperty("lockstep.root"), "examples/showcase/cavity.cl"))
        .hasContent(flow.source());
  }
}
