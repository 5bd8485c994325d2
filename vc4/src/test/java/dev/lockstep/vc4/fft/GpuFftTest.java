package dev.lockstep.vc4.fft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.core.RawArray;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.emu.TransposeSampleTest;
import dev.lockstep.vc4.isa.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The launcher, with a shader of our own that keeps GPU_FFT's conventions. */
class GpuFftTest {
  private static final Program SHADER =
      VideoCore4.read(Path.of(System.getProperty("lockstep.root"), "examples/vc4/dft256.qasm"));

  private static GpuFft fft(boolean inverse) {
    return new GpuFft(
        new Emulator(Emulator.Options.DEFAULT),
        name -> name.equals("trans") ? VideoCore4.read(TransposeSampleTest.SAMPLE) : SHADER,
        inverse,
        Span.ofFile("x.npy"));
  }

  private static RawArray array(double[] values, int... shape) {
    return RawArray.of(Tensor.of(values, shape));
  }

  @Test
  void eachRowIsTransformedInEitherDirection() {
    double[] points = new Random(1).doubles(3 * 256).toArray();
    for (int sign : new int[] {-1, 1}) {
      RawArray result = fft(sign > 0).transform(array(points, 3, 256));
      for (int bin = 0; bin < points.length; bin++) {
        double real = 0;
        double imaginary = 0;
        for (int i = 0; i < 256; i++) {
          real += points[bin / 256 * 256 + i] * Math.cos(Math.TAU * i * bin / 256);
          imaginary += points[bin / 256 * 256 + i] * Math.sin(sign * Math.TAU * i * bin / 256);
        }
        assertThat(Math.hypot(result.real(bin) - real, result.imaginary(bin) - imaginary))
            .isLessThan(5e-3);
      }
    }
  }

  @Test
  void aPointInAPlaneBecomesAWave() {
    assumeTrue(Files.exists(TransposeSampleTest.SAMPLE), "../shared is absent");
    double[] plane = new double[256 * 256];
    plane[3 * 256 + 5] = 1;
    RawArray result = fft(false).transform2d(array(plane, 256, 256));
    for (int i = 0; i < plane.length; i += 37) {
      int turns = 3 * (i / 256) + 5 * (i % 256);
      assertThat(result.imaginary(i)).isCloseTo(-Math.sin(Math.TAU * turns / 256), within(1e-4));
    }
  }

  @Test
  void aShaderForAnotherLengthOrABadShapeIsRefused() {
    double[] points = new Random(2).doubles(512).toArray();
    assertThatThrownBy(() -> fft(false).transform(array(points)))
        .hasMessageContaining("512 points need GPU_FFT's shader_512");
    assertThatThrownBy(() -> fft(false).transform(array(points, 4, 128)))
        .hasMessageContaining("x.npy: error: its shape is 4 x 128");
    assertThatThrownBy(() -> fft(false).transform2d(array(points, 2, 256)))
        .hasMessageContaining("from 256 to 4096");
  }

  /** For 2,048 points GPU_FFT has 4 base blocks, then 2 step blocks, and 2 blocks for each QPU. */
  @Test
  void twiddlesHaveTheAnglesOfTheirPasses() {
    int[] shared = Passes.of(2048).sharedTwiddles(Math.TAU);
    int[] own = Passes.of(2048).ownTwiddles(Math.TAU, 3);
    assertThat(shared).hasSize(6 * 32);
    assertThat(own).hasSize(2 * 32);
    assertThat(Float.intBitsToFloat(shared[2 * 17 + 1]))
        .isEqualTo((float) Math.sin(Math.TAU * 17 / 64));
    assertThat(Float.intBitsToFloat(shared[2 * 64]))
        .isCloseTo((float) (1 - Math.cos(Math.TAU * 8 / 2048)), within(1e-10f));
    assertThat(Float.intBitsToFloat(own[2 * (16 + 5)]))
        .isEqualTo((float) Math.cos(2 * Math.TAU * (1.0 / 16 + 6.0 / 2048)));
  }
}
