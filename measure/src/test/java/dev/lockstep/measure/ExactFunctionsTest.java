package dev.lockstep.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.measure.ulp.Precision;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the math functions that have one right answer to Java's, on vectors of two. */
class ExactFunctionsTest {
  private static final String KERNEL =
      """
      __kernel void apply(__global const double2 *xs, __global const double2 *ys, __global double2 *out) {
        size_t i = get_global_id(0);
        T2 x = convert_T2(xs[i]), y = convert_T2(ys[i]), whole;
        int2 n;
        out[i] = convert_double2((VALUE));
      }
      """;

  private static final double[] SPECIAL = {
    0,
    Double.MIN_VALUE,
    Float.MIN_VALUE,
    0x3p-140,
    1e-30,
    0.5,
    1,
    1.5,
    2.5,
    7,
    150,
    1100,
    Float.MAX_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  private record Case(String value, DoubleBinaryOperator expected) {
    @Override
    public String toString() {
      return value;
    }
  }

  static Stream<Arguments> cases() {
    return Stream.of(Precision.values())
        .flatMap(precision -> cases(precision).stream().map(each -> Arguments.of(precision, each)));
  }

  private static List<Case> cases(Precision precision) {
    boolean single = precision == Precision.FLOAT;
    double belowOne = single ? Math.nextDown(1f) : Math.nextDown(1.0);
    return List.of(
        new Case("rint(x)", (x, _) -> Math.rint(x)),
        new Case("floor(x)", (x, _) -> Math.floor(x)),
        new Case("ceil(x)", (x, _) -> Math.ceil(x)),
        new Case(
            "round(x)",
            (x, _) ->
                isOrdinary(x)
                    ? Math.copySign(
                        new BigDecimal(x).setScale(0, RoundingMode.HALF_UP).doubleValue(), x)
                    : x),
        new Case("ldexp(x, convert_int2_sat(y))", (x, y) -> scaled(x, (int) y)),
        new Case("frexp(x, &n)", (x, _) -> isOrdinary(x) ? Math.scalb(x, -exponent(x) - 1) : x),
        new Case("frexp(x, &n), n", (x, _) -> isOrdinary(x) ? exponent(x) + 1 : 0),
        new Case(
            "ilogb(x)",
            (x, _) -> isOrdinary(x) ? exponent(x) : x == 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE),
        new Case("logb(x)", (x, _) -> isOrdinary(x) ? exponent(x) : Math.log(Math.abs(x))),
        new Case("modf(x, &whole)", (x, _) -> Double.isInfinite(x) ? 1 / x : x % 1),
        new Case("modf(x, &whole), whole", (x, _) -> x < 0 ? Math.ceil(x) : Math.floor(x)),
        new Case(
            "fract(x, &whole)",
            (x, _) ->
                x == 0 ? x : Double.isInfinite(x) ? 1 / x : Math.min(x - Math.floor(x), belowOne)),
        new Case("fract(x, &whole), whole", (x, _) -> Math.floor(x)),
        new Case(
            "nextafter(x, y)",
            (x, y) -> single ? Math.nextAfter((float) x, y) : Math.nextAfter(x, y)),
        new Case("fdim(x, y)", (x, y) -> x == y ? 0 : Math.max(x - y, 0)),
        new Case(
            "fabs(maxmag(x, y))",
            (x, y) ->
                Double.isNaN(x)
                    ? Math.abs(y)
                    : Math.abs(y) > Math.abs(x) ? Math.abs(y) : Math.abs(x)),
        new Case("minmag(x, 2 * x)", (x, _) -> x),
        new Case("remquo(x, y, &n)", Math::IEEEremainder),
        new Case("remquo(x, y, &n), n", ExactFunctionsTest::quotientBits),
        new Case("lgamma_r(x, &n), n", (x, _) -> gammaSign(x)),
        new Case("sincos(x, &whole) - sin(x) + whole - cos(x)", (x, _) -> x - x),
        new Case(single ? "x = nan(as_uint2(x))" : "x = nan(as_ulong2(x))", (_, _) -> Double.NaN));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agreesWithJava(Precision precision, Case function) {
    SplittableRandom random = new SplittableRandom(1);
    double[] values =
        DoubleStream.concat(
                Arrays.stream(SPECIAL),
                random.doubles(14).map(x -> Math.scalb(x, random.nextInt(-150, 40))))
            .flatMap(size -> DoubleStream.of(size, -size))
            .map(precision::round)
            .toArray();
    double[] x = new double[values.length * values.length];
    double[] y = new double[x.length];
    double[] results = new double[x.length];
    Arrays.setAll(x, i -> values[i / values.length]);
    Arrays.setAll(y, i -> values[i % values.length]);
    String text =
        KERNEL.replace("T2", precision.spelling() + "2").replace("VALUE", function.value());
    try (Device device = new CpuDevice(1, _ -> {})) {
      device.build(Program.compile(text), null).launch(Grid.of(x.length / 2), x, y, results);
    }
    for (int i = 0; i < x.length; i++) {
      double expected = function.expected().applyAsDouble(x[i], y[i]);
      assertThat(Double.toHexString(precision.round(results[i])))
          .as("at %s, %s", x[i], y[i])
          .isEqualTo(Double.toHexString(precision.round(expected)));
    }
  }

  private static boolean isOrdinary(double x) {
    return x != 0 && Double.isFinite(x);
  }

  private static int exponent(double x) {
    return Math.abs(x) < 1 ? Math.getExponent(x * 0x1p60) - 60 : Math.getExponent(x);
  }

  /** Java's scalb may round a subnormal result twice. */
  private static double scaled(double x, int twos) {
    BigDecimal power = BigDecimal.TWO.pow((int) Math.min(Math.abs((long) twos), 2200));
    return isOrdinary(x)
        ? Math.copySign(
            new BigDecimal(x)
                .multiply(twos < 0 ? BigDecimal.ONE.divide(power) : power)
                .doubleValue(),
            x)
        : x;
  }

  private static double quotientBits(double x, double y) {
    return (isOrdinary(x) && isOrdinary(y))
        ? new BigDecimal(x)
            .divide(new BigDecimal(y), 0, RoundingMode.HALF_EVEN)
            .remainder(BigDecimal.valueOf(128))
            .intValue()
        : 0;
  }

  private static double gammaSign(double x) {
    return (x <= 0 && x == Math.rint(x)) ? 0 : (x < 0 && Math.floor(x) % 2 != 0) ? -1 : 1;
  }
}
