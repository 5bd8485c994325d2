package dev.lockstep.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.OptionalLong;
import java.util.stream.DoubleStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScalarTest {
  /** The reference has no limits of its own. */
  private static OptionalLong exactly(Scalar to, Scalar from, long number) {
    if (from.isFloat() && from.toDouble(number) % 1 != 0) {
      return OptionalLong.empty();
    }
    BigInteger whole =
        from.isFloat()
            ? new BigDecimal(from.toDouble(number)).toBigInteger()
            : from.toInteger(number);
    return to.holds(whole) ? OptionalLong.of(whole.longValue()) : OptionalLong.empty();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "U?INT.*")
  void anIntegerTakesJustTheNumbersThatItHolds(Scalar to) {
    for (int power = 0; power <= Long.SIZE + 1; power++) {
      for (int sign : new int[] {1, -1}) {
        long edge = sign * (1L << power);
        for (long number = edge - 1; number != edge + 2; number++) {
          check(to, Scalar.INT64, number);
          check(to, Scalar.UINT64, number);
        }
        double real = Math.scalb((double) sign, power);
        DoubleStream.of(real, real - 1, real + 0.5, Math.nextUp(real), Math.nextDown(real))
            .forEach(value -> check(to, Scalar.FLOAT64, Double.doubleToRawLongBits(value)));
      }
    }
    DoubleStream.of(-0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY)
        .forEach(value -> check(to, Scalar.FLOAT64, Double.doubleToRawLongBits(value)));
  }

  private static void check(Scalar to, Scalar from, long number) {
    assertThat(to.convert(from, number)).as(from.show(number)).isEqualTo(exactly(to, from, number));
  }
}
