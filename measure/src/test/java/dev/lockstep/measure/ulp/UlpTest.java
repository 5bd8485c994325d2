package dev.lockstep.measure.ulp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.compiler.Program;
import dev.lockstep.core.Source;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UlpTest {
  private static final int BATCH = 1 << 20;

  @AutoClose private final Device device = new CpuDevice(1, _ -> {});

  private Ulp of(String reference, String text) {
    Source source = Source.of("mine.cl", text);
    return new Ulp(
        Subject.ofSource(References.of(reference).orElseThrow(), source, Program.Options.NONE, "f"),
        device,
        2);
  }

  private static Accuracy batch(Ulp ulp, float first, double known) {
    long bits = Integer.toUnsignedLong(Float.floatToIntBits(first));
    return ulp.over(bits, bits + BATCH, known);
  }

  @ParameterizedTest
  @CsvSource({
    "float, 4, 2 + 0x3p-22f, 3",
    "float, 4, 2 - 0x1p-23f, 0.5",
    "double, 4, 2 + 0x5p-51, 5",
    "float, 0, 0x1p-148f, 2",
    "float, 4, NAN, Infinity",
    "float, -1, 0, Infinity",
    "float, Infinity, FLT_MAX, Infinity"
  })
  void countsUnitsOfTheTrueValue(String type, double x, String result, double error) {
    Ulp ulp = of("sqrt", "%s f(%s x) { return %s; }".formatted(type, type, result));

    assertThat(ulp.at(new double[] {x}, new double[] {1}).worst().error()).isEqualTo(error);
  }

  @Test
  void seesAZeroOfTheWrongSign() {
    Accuracy accuracy = of("sqrt", "float f(float x) { return sqrt(x + 0); }").sampled(0);

    assertThat(accuracy.wrongZero().orElseThrow().x()).isEqualTo(Double.valueOf(-0.0));
  }

  /** One wrong result among a million, where the truth is curved, zero, infinite and NaN. */
  @ParameterizedTest
  @CsvSource({
    "exp2, 1, y * 1.0000005f",
    "exp2, 1, NAN",
    "exp2, -4096, 0x1p-147f",
    "exp2, 4096, FLT_MAX",
    "log, -1, 0"
  })
  void findsASingleWrongResult(String function, float first, String wrong) {
    int bits = Float.floatToIntBits(first) + 777_777;
    String text = "float f(float x) { float y = %s(x); return as_int(x) == %d ? %s : y; }";
    Accuracy accuracy = batch(of(function, text.formatted(function, bits, wrong)), first, 0.9);

    assertThat(accuracy.worst().x()).isEqualTo(Float.intBitsToFloat(bits));
    assertThat(accuracy.inputs()).isEqualTo(BATCH);
  }

  @ParameterizedTest
  @CsvSource({"exp2, -128", "log, 1", "sin, 3", "sin, 0x1p20", "sinpi, 0x1p22", "asin, 0.9375"})
  void parabolasFindWhatEveryTrueValueDoes(String function, float first) {
    Ulp ulp = new Ulp(Subject.ofLibrary(function, Precision.FLOAT), device, 2);
    double[] x =
        LongStream.range(0, BATCH)
            .mapToDouble(i -> Float.intBitsToFloat(Float.floatToIntBits(first) + (int) i))
            .toArray();

    assertThat(batch(ulp, first, 0).worst().error()).isEqualTo(ulp.at(x, x).worst().error());
  }

  @Test
  void findsTheKnownErrorOfIntelsExp2() {
    Path root = Path.of(System.getProperty("lockstep.root"));
    Path sample = root.resolve("../shared/samples/svml-exp2f.cl");
    assumeTrue(Files.exists(sample));
    Subject subject =
        Subject.ofSource(
            References.of("exp2").orElseThrow(),
            Source.read(sample),
            new Program.Options(List.of(root.resolve("examples/math/svml/include")), List.of()),
            "__ocl_svml_exp2f");

    assertThat(batch(new Ulp(subject, device, 2), -120, 0).worst().error())
        .isCloseTo(0.781, within(0.0005));
  }
}
