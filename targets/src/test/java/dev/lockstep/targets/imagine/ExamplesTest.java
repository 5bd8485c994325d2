package dev.lockstep.targets.imagine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Source;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.asm.Assembler;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;
import java.awt.Color;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples against their definitions, on the standard machine and on two others. */
class ExamplesTest {
  private static final Path EXAMPLES = Path.of(System.getProperty("lockstep.root"), "examples");
  private static final String STANDARD = "";
  private static final String WIDE =
      "adders 5;multipliers 3;clusters 16;latency float 6;latency multiply 7;latency scratchpad 3";
  private static final String NARROW =
      "adders 1;multipliers 1;streams 3;latency logic 2;latency float 2;latency communication 3";

  private final Random random = new Random(9);

  private static Program program(String file) {
    return Program.compile(Source.read(EXAMPLES.resolve(file)), Program.Options.NONE);
  }

  /** On the standard machine the interval must be within a tenth, or a cycle, of its bound. */
  private static ImagineKernel run(String settings, String file, Grid grid, Object... arguments) {
    Description machine =
        Description.read(Source.of("test.machine", "format 1\n" + settings.replace(';', '\n')));
    ImagineKernel kernel =
        new ImagineDevice(machine, settings.isEmpty() ? Budget.DEFAULT : Budget.QUICK)
            .build(program(file), null);
    kernel.launch(grid, arguments);
    Pipeline loop = kernel.pipeline();
    assertThat(Imagine.check(Listing.of(file, kernel.listing()), machine).diagnostics()).isEmpty();
    if (settings.isEmpty()) {
      assertThat(loop.interval())
          .isBetween(loop.bound(), Math.max(loop.bound() + 1, loop.bound() * 11 / 10));
    }
    return kernel;
  }

  private float[] floats(int count, float least, float bound) {
    float[] floats = new float[count];
    for (int i = 0; i < count; i++) {
      floats[i] = random.nextFloat(least, bound);
    }
    return floats;
  }

  @ParameterizedTest
  @ValueSource(strings = {STANDARD, WIDE, NARROW})
  void dct(String machine) {
    float[] in = floats(64 * 5, -128, 128);
    float[] out = new float[in.length];
    Pipeline loop = run(machine, "imagine/dct.cl", Grid.of(in.length / 8), in, out).pipeline();
    for (int i = 0; i < out.length; i++) {
      double sum = 0;
      for (int j = 0; j < 64; j++) {
        sum += in[i / 64 * 64 + j] * basis(i / 8 % 8, j / 8) * basis(i % 8, j % 8);
      }
      assertThat((double) out[i]).isCloseTo(sum, within(2e-4));
    }
    // Two transforms of 22 products, on the multipliers.
    assertThat(!machine.isEmpty() || loop.bound() == 22).isTrue();
  }

  private static double basis(int frequency, int position) {
    return Math.cos((2 * position + 1) * frequency * Math.PI / 16)
        * Math.sqrt(frequency == 0 ? 0.125 : 0.25);
  }

  @ParameterizedTest
  @ValueSource(strings = {STANDARD, WIDE, NARROW})
  void convolution(String machine) {
    float[] image = floats(27 * 11, 0, 1);
    float[] weights = floats(49, -1, 1);
    float[] out = new float[21 * 5];
    run(machine, "imagine/convolution.cl", Grid.of(21, 5), image, weights, out);
    for (int i = 0; i < out.length; i++) {
      double sum = 0;
      for (int j = 0; j < 49; j++) {
        sum += (double) weights[48 - j] * image[(i / 21 + j / 7) * 27 + i % 21 + j % 7];
      }
      assertThat((double) out[i]).isCloseTo(sum, within(1e-5));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {STANDARD, WIDE, NARROW})
  void fftStagesMakeATransform(String machine) {
    int points = 64;
    float[] signal = floats(2 * points, -1, 1);
    float[] twiddles = new float[points];
    for (int k = 0; k < points / 2; k++) {
      twiddles[2 * k] = (float) Math.cos(2 * Math.PI * k / points);
      twiddles[2 * k + 1] = (float) -Math.sin(2 * Math.PI * k / points);
    }
    float[] data = signal;
    for (int span = 1; span < points; span *= 2) {
      float[] next = new float[data.length];
      run(machine, "imagine/fft.cl", Grid.of(points / 2), data, twiddles, next, span);
      data = next;
    }
    for (int i = 0; i < data.length; i++) {
      double sum = 0;
      for (int j = 0; j < points; j++) {
        double angle = 2 * Math.PI * (i / 2) * j / points + i % 2 * Math.PI / 2;
        sum += signal[2 * j] * Math.cos(angle) + signal[2 * j + 1] * Math.sin(angle);
      }
      assertThat((double) data[i]).isCloseTo(sum, within(1e-5));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {STANDARD, WIDE, NARROW})
  void hsvToRgb(String machine) {
    float[] hsv = floats(3 * 300, 0, 1);
    hsv[1] = 0;
    float[] rgb = new float[hsv.length];
    run(machine, "showcase/hsv.cl", Grid.of(hsv.length / 3), hsv, rgb);
    for (int i = 0; i < hsv.length; i += 3) {
      float[] expected =
          Color.getHSBColor(hsv[i], hsv[i + 1], hsv[i + 2]).getRGBColorComponents(null);
      assertThat(Arrays.copyOfRange(rgb, i, i + 3)).containsExactly(expected, within(0.51f / 255));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {STANDARD, WIDE, NARROW})
  void exp2(String machine) {
    float[] x = floats(1000, -155, 127);
    float[] y = new float[x.length];
    run(machine, "showcase/exp2.cl", Grid.of(x.length), x, y);
    for (int i = 0; i < x.length; i++) {
      assertThat((double) y[i]).isCloseTo(Math.pow(2, x[i]), within(2.0 * Math.ulp(y[i])));
    }
  }

  /** Returns the numbers of the instructions that permute. */
  private static List<Integer> permutations(ImagineKernel kernel) {
    var code = Assembler.assemble(Listing.of("kernel", kernel.listing()), Description.STANDARD);
    int first = code.loops().getFirst().first();
    return code.instructions().stream()
        .flatMap(
            each ->
                each.operations().stream()
                    .filter(operation -> operation.opcode() == Opcode.COMMUCPERM)
                    .map(
                        operation ->
                            each.number()
                                - first
                                + operation.stage() * code.loops().getFirst().length()))
        .sorted()
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"64, 64", "13, 21"})
  void theClustersTransposeAMatrix(int columns, int rows) {
    float[] in = floats(columns * rows, 0, 1);
    float[] out = new float[in.length];
    ImagineKernel kernel = run(STANDARD, "showcase/transpose.cl", Grid.of(columns, rows), in, out);
    for (int i = 0; i < in.length; i++) {
      assertThat(out[i % columns * rows + i / columns]).isEqualTo(in[i]);
    }
    assertThat(permutations(kernel)).hasSize(7 * kernel.pipeline().copies());
  }

  @Test
  void theResidualOfAFrameEqualsTheCpusAndCrossesAtAWordACycle() {
    int width = 1280;
    int height = 720;
    int[][] luma = {
      random.ints(width * height / 4).toArray(), random.ints(width * height / 4).toArray()
    };
    int[][] chroma =
        Stream.of(luma)
            .map(plane -> random.ints(plane.length).map(word -> word & 0x00ff00ff).toArray())
            .toArray(int[][]::new);
    Grid grid = Grid.of(width / 2, height / 16);
    int[] out = new int[width * height * 3 / 4];
    int[] expected = new int[out.length];
    ImagineKernel kernel =
        run(
            STANDARD,
            "imagine/residual-blocks.cl",
            grid,
            luma[0],
            luma[1],
            chroma[0],
            chroma[1],
            out);
    try (Device cpu = new CpuDevice()) {
      cpu.build(program("imagine/residual-blocks.cl"), null)
          .launch(grid, luma[0], luma[1], chroma[0], chroma[1], expected);
    }
    assertThat(Arrays.mismatch(out, expected)).isEqualTo(-1);
    for (int y = 0; y < height; y += 7) {
      for (int x = 0; x < width; x++) {
        int block = (y / 16 * (width / 16) + x / 16) * 3;
        int at = y * width + x;
        int difference =
            (luma[0][at / 4] >> at % 4 * 8 & 255) - (luma[1][at / 4] >> at % 4 * 8 & 255);
        assertThat((short) (out[(block + y / 8 % 2) * 64 + x % 8 * 8 + y % 8] >> x / 8 % 2 * 16))
            .isEqualTo((short) difference);
        int pair = y / 2 * (width / 2) + x / 2;
        assertThat(out[(block + 2) * 64 + x / 2 % 8 * 8 + y / 2 % 8] >> 16)
            .isEqualTo((chroma[0][pair] >> 16) - (chroma[1][pair] >> 16));
      }
    }
    List<Integer> times = permutations(kernel);
    assertThat(times).hasSize(3 * 7 * kernel.pipeline().copies());
    for (int i = 0; i < times.size(); i += 7) {
      assertThat(times.get(i + 6) - times.get(i)).as("seven words in seven cycles").isEqualTo(6);
    }
  }
}
