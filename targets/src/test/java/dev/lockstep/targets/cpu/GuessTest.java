package dev.lockstep.targets.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.ReferenceDevice;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stages that guess a condition, and launches from several threads. */
class GuessTest {
  private static final int WIDTH = 200;
  private static final int ROWS = 30;
  private static final String HEAD =
      """
      kernel void k(global const int *flags, global float *a) {
        int i = get_global_id(1) * 200 + get_global_id(0);
      """;
  private static final String SELECTIONS =
      HEAD
          + """
            float8 v = a[i] * (float8)(1, 2, 3, 4, 5, 6, 7, 8);
            if (flags[i] != 0) v = (float8)(8, 7, 6, 5, 4, 3, 2, 1);
            a[i] = dot(v.lo, v.hi);
          }
          """;
  private static final String GUARD =
      HEAD
          + """
            if (flags[i] == 0)
              for (int k = 0; k < 4; k++) a[k * 6000 + i] += k + 1;
          }
          """;

  private static float[] run(Device device, String source, int[] flags) {
    float[] a = new float[4 * WIDTH * ROWS];
    Arrays.fill(a, 0.25f);
    CompiledKernel kernel = device.build(Program.compile(source), null);
    for (int launch = 0; launch < 3; launch++) {
      kernel.launch(Grid.of(WIDTH, ROWS), flags, a);
    }
    return a;
  }

  @Test
  void theUsualCaseHasNoSelectionsOrMasks() {
    for (String source : List.of(SELECTIONS, GUARD)) {
      Optimizer optimizer = CpuKernel.OPTIMIZER;
      Kernel stage =
          optimizer.narrow(
              optimizer.simplify(Program.compile(source).kernel(null, Arithmetic.IEEE)));
      assertThat(stage.toString()).containsAnyOf("select", "if ");
      assertThat(Guess.of(stage).orElseThrow().toString())
          .contains("store")
          .doesNotContain("select", "if ");
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.002, 0.05, 1})
  void wrongGuessesChangeNoResult(double share) {
    Random random = new Random(1);
    int[] flags =
        IntStream.range(0, WIDTH * ROWS).map(_ -> random.nextDouble() < share ? 1 : 0).toArray();
    try (Device device =
        new CpuDevice(CpuDevice.Options.of(2).with(CpuDevice.Mode.VECTOR), _ -> {})) {
      for (String source : List.of(SELECTIONS, GUARD)) {
        assertThat(run(device, source, flags))
            .isEqualTo(run(new ReferenceDevice(_ -> {}), source, flags));
      }
    }
  }

  @Test
  void jobsSideBySideAllRunAndAFailureComesOut() {
    try (CpuDevice device = new CpuDevice(3, _ -> {})) {
      CompiledKernel kernel =
          device.build(
              Program.compile("kernel void k(global int *a) { a[get_global_id(0)]++; }"), null);
      int[] counts = new int[7000];
      IntFunction<Runnable> job =
          part -> () -> kernel.launch(Grid.of(1000).withOffset(1000 * part), counts);
      for (int round = 0; round < 200; round++) {
        device.sideBySide(IntStream.range(0, 7).mapToObj(job).toList());
      }
      assertThat(counts).containsOnly(200);
      assertThatThrownBy(() -> device.sideBySide(List.of(job.apply(0), job.apply(7))))
          .hasMessageContaining("element 7000");
    }
  }
}
