package dev.lockstep.targets.vc4;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Source;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.timing.Costs;
import dev.lockstep.vc4.timing.Timing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds compiled kernels to the cycles of hand-written ones, under the same timing model. */
class HandWrittenTest {
  private static final Path ROOT = Path.of(System.getProperty("lockstep.root"));

  private static CompiledKernel build(Vc4Device device, String file, String... defines) {
    Source source = Source.read(ROOT.resolve("examples").resolve(file));
    return device.build(
        Program.compile(source, new Program.Options(List.of(), List.of(defines))), null);
  }

  /** Transposes complex numbers, and returns the cycles. */
  private static long transpose(int qpus, int columns, int rows) {
    float[] matrix = new float[2 * columns * rows];
    float[] expected = new float[matrix.length];
    for (int i = 0; i < matrix.length; i++) {
      matrix[i] = i;
      expected[2 * (i / 2 % columns * rows + i / 2 / columns) + i % 2] = i;
    }
    Vc4Device device = new Vc4Device(qpus, Budget.QUICK);
    float[] found = new float[matrix.length];
    build(device, "showcase/transpose.cl", "ELEMENT=float2")
        .launch(Grid.of(columns, rows), matrix, found);
    assertThat(Arrays.mismatch(found, expected)).isEqualTo(-1);
    return device.cost().cycles();
  }

  @ParameterizedTest
  @CsvSource({"16, 16", "64, 64", "480, 272", "512, 512"})
  void theTranspositionIsNoSlowerThanThatOfGpuFft(int columns, int rows) {
    Path sample = ROOT.resolveSibling("shared/samples/vc4-transpose.hex");
    assumeTrue(Files.exists(sample), "../shared is absent");
    VideoCore4 machine = new VideoCore4();
    Timing timing = Timing.of(machine.emulator(), Costs.PI_1);
    int[] ends = new int[2];
    Arrays.setAll(
        ends,
        _ -> {
          int matrix = machine.memory().allocate(8L * columns * rows);
          return machine.memory().store(machine.memory().store(0, 0, 0, matrix));
        });
    int[] uniforms = {ends[0], 0, ends[1], 0, 8 * columns, 8 * rows, columns, rows};
    machine.launch(machine.load(VideoCore4.read(sample)), uniforms).run();
    assertThat(transpose(1, columns, rows)).isLessThanOrEqualTo(timing.profile().cycles());
  }

  /** The last has rows further apart than a DMA store can step. */
  @ParameterizedTest
  @CsvSource({"1, 1, 1", "1, 37, 21", "1, 15, 17", "12, 100, 61", "5, 33, 40", "12, 3, 8300"})
  void itTransposesAnySize(int qpus, int columns, int rows) {
    assertThat(transpose(qpus, columns, rows)).isPositive();
  }

  /** The sizes are those of py-videocore's sgemm.py, which takes this many cycles. */
  @Test
  void theMatrixProductIsNoSlowerThanThatOfPyVideocore() {
    long handWritten = 5_956_328;
    int rows = 96;
    int inner = 363;
    int columns = 3072;
    float[] a = wholeNumbers(rows * inner);
    float[] b = wholeNumbers(inner * columns);
    float[] c = wholeNumbers(rows * columns);
    float[] expected = new float[c.length];
    for (int cell = 0; cell < c.length; cell++) {
      expected[cell] = 3 * c[cell];
      for (int k = 0; k < inner; k++) {
        expected[cell] += 2 * a[cell / columns * inner + k] * b[k * columns + cell % columns];
      }
    }
    Vc4Device device = new Vc4Device(12, Budget.QUICK);
    build(device, "vc4/sgemm.cl")
        .launch(Grid.of(rows, columns / 32).withLocal(rows, 1), a, b, c, inner, columns, 2, 3);
    assertThat(Arrays.mismatch(c, expected)).isEqualTo(-1);
    assertThat(device.cost().cycles()).isLessThanOrEqualTo(handWritten);
  }

  private static float[] wholeNumbers(int count) {
    Random random = new Random(count);
    float[] numbers = new float[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = random.nextInt(-9, 10);
    }
    return numbers;
  }
}
