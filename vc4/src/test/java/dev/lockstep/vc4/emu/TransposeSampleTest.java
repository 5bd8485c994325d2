package dev.lockstep.vc4.emu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.vc4.VideoCore4;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs GPU_FFT's transposition as Broadcom ships it, where that file is present. */
public class TransposeSampleTest {
  public static final Path SAMPLE =
      Path.of(System.getProperty("lockstep.root"))
          .resolveSibling("shared/samples/vc4-transpose.hex");

  @ParameterizedTest
  @CsvSource({"16, 8", "16, 16", "48, 24", "16, 2048", "2048, 8", "512, 512", "2048, 2048"})
  void itTransposesInTheKnownNumberOfInstructions(int columns, int rows) {
    assumeTrue(Files.exists(SAMPLE), "../shared is absent");
    int[] matrix = new Random(rows).ints(2L * columns * rows).toArray();
    VideoCore4 machine = new VideoCore4();
    Memory memory = machine.memory();
    int target = memory.allocate(4L * matrix.length);
    int from = memory.store(memory.store(0, 0, 0, memory.store(matrix)));
    int to = memory.store(memory.store(0, 0, 0, target));
    int[] uniforms = {from, 0, to, 0, 8 * columns, 8 * rows, columns, rows};
    machine.launch(machine.load(VideoCore4.read(SAMPLE)), uniforms).run();

    int[] expected = new int[matrix.length];
    Arrays.setAll(expected, i -> matrix[2 * (i / 2 % rows * columns + i / 2 / rows) + i % 2]);
    assertThat(Arrays.mismatch(memory.words(target, matrix.length), expected)).isEqualTo(-1);
    assertThat(machine.emulator().executed()).isEqualTo(50 + rows / 8 * (8 + 68 * columns / 16));
  }
}
