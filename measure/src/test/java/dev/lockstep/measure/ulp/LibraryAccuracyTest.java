package dev.lockstep.measure.ulp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the library to the errors of docs/figures.md, on special values and seeded samples. */
class LibraryAccuracyTest {
  private static final Map<String, Double> ABOVE_ONE_ULP =
      Map.of("rsqrt", 1.5, "erfc", 1.5, "asinpi", 1.5, "atanpi", 1.5, "atan2pi", 1.5);

  @AutoClose private final Device device = new CpuDevice(1, _ -> {});

  /** Near its negative zeros, lgamma has a small absolute error only. */
  static Stream<String> functions() {
    return References.ALL.stream().map(Reference::name).filter(name -> !name.equals("lgamma"));
  }

  @ParameterizedTest
  @MethodSource("functions")
  void floats(String function) {
    check(function, ulp(function, Precision.FLOAT).sampled(30_000));
  }

  @ParameterizedTest
  @MethodSource("functions")
  void doubles(String function) {
    check(function, ulp(function, Precision.DOUBLE).sampled(100));
  }

  /** The first float and the first double are those nearest of all to a multiple of pi / 2. */
  @ParameterizedTest
  @ValueSource(strings = {"sin", "cos", "tan"})
  void anglesThatCancelMost(String function) {
    check(function, at(function, Precision.FLOAT, 0x1.f37c8ap95, 0x1.47d0fep34, 0x1.f9cbe2p7));
    check(
        function, at(function, Precision.DOUBLE, 0x1.6ac5b262ca1ffp849, 0x1.6c6cbc45dc8dep5, 1e22));
  }

  @ParameterizedTest
  @EnumSource
  void lgammaOfPositiveNumbers(Precision precision) {
    DoubleStream random = new SplittableRandom(1).doubles(100, 0, 3.5).map(precision::round);
    DoubleStream special = DoubleStream.of(0, 0x1p-100, 1, 2, 0x1p100, -3, -0.5, Double.NaN);
    Accuracy accuracy = at("lgamma", precision, DoubleStream.concat(special, random).toArray());

    assertThat(accuracy.worst().error()).as("%s", accuracy.worst()).isLessThan(2);
    assertThat(accuracy.wrongZero()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "native_sin",
        "half_exp10",
        "native_powr",
        "native_divide",
        "half_recip",
        "native_sqrt"
      })
  void relaxedForms(String function) {
    check(function, ulp(function, Precision.FLOAT).sampled(1000));
  }

  /** Some targets have no wider type, and on the others it would halve the lanes. */
  @ParameterizedTest
  @FieldSource("dev.lockstep.measure.ulp.References#ALL")
  void floatFunctionsUseNoWiderType(Reference function) {
    Subject subject = Subject.ofLibrary(function.name(), Precision.FLOAT);

    assertThat(device.build(subject.program(), null).listing())
        .contains(":f32")
        .doesNotContain(":f64", ":i64");
  }

  private Ulp ulp(String function, Precision precision) {
    return new Ulp(Subject.ofLibrary(function, precision), device, 2);
  }

  private Accuracy at(String function, Precision precision, double... x) {
    return ulp(function, precision).at(x, Arrays.stream(x).map(_ -> 1).toArray());
  }

  private static void check(String function, Accuracy accuracy) {
    assertThat(accuracy.worst().error())
        .as("%s", accuracy.worst())
        .isLessThan(ABOVE_ONE_ULP.getOrDefault(function, 1.0))
        .isLessThanOrEqualTo(References.of(function).orElseThrow().bound());
    assertThat(accuracy.wrongZero()).isEmpty();
  }
}
