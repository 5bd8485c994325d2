package dev.lockstep.mncore2.arith;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.mncore2.CornerFloats;
import dev.lockstep.mncore2.isa.Precision;
import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatapathTest {
  /** The vendor manual's example, (2^20 + 1)^2 - 2^40, where an IEEE FMA gives 0x4a000004. */
  @Test
  void leavesOutTheProductOfTheLowBits() {
    int factor = Float.floatToIntBits(0x1p20f + 1);
    assertThat(
            Datapath.VECTOR_SINGLE.fma(
                factor, factor, Float.floatToIntBits(-0x1p40f), FloatFormat.SINGLE))
        .isEqualTo(0x4a000010);
  }

  /** A vendor result published by wogikaze/mncore-fpga; an IEEE FMA gives the double below. */
  @Test
  void dropsAProductFarBelowTheAddend() {
    assertThat(
            Datapath.VECTOR_DOUBLE.fma(
                0xa6459c860b63a7b1L, 0x561fffffffffffffL, 0x3fd0000000000000L, FloatFormat.DOUBLE))
        .isEqualTo(0x3fd0000000000000L);
  }

  @ParameterizedTest
  @CsvSource({
    "7f800000, 00000000, 3f800000, 3f800000, infinity times zero is zero",
    "7f800000, 3f800000, ff800000, 7f800000, opposite infinities give the positive one",
    "ffc00001, 3f800000, ff800000, ff800000, a mantissa does not make a NaN",
    "00400000, 7e800000, 00000000, 00000000, a denormal is zero",
    "80800000, 3f000000, 00000000, 00000000, underflow gives +0",
    "bf800000, 3f800000, 3f800000, 00000000, cancellation gives +0",
    "ff000000, 40000000, 00000000, ff800000, overflow keeps its sign"
  })
  void treatsSpecialValues(String a, String b, String c, String expected, String rule) {
    assertThat(Datapath.VECTOR_SINGLE.fma(hex(a), hex(b), hex(c), FloatFormat.SINGLE))
        .as(rule)
        .isEqualTo(hex(expected));
  }

  private static long hex(String digits) {
    return Long.parseUnsignedLong(digits, 16);
  }

  @ParameterizedTest
  @CsvSource({"DOUBLE, 16, 88, 55", "SINGLE, 5, 41, 26"})
  void agreesWithTheRulesInUnboundedIntegers(Precision precision, int lowBits, int grid, int drop) {
    Random random = new Random(1);
    FloatFormat format = FloatFormat.of(precision);
    for (int i = 0; i < 100_000; i++) {
      long a = CornerFloats.withExponent(random, format, format.bias() + random.nextInt(-9, 9));
      long b = CornerFloats.withExponent(random, format, format.bias() + random.nextInt(-9, 9));
      long c = CornerFloats.addend(random, format, a, b, grid + 5);
      if (Math.abs(format.exponent(c) - format.bias()) < grid + 20 && format.exponent(c) != 0) {
        assertThat(format.toDouble(Datapath.vector(precision).fma(a, b, c, format)))
            .as("%x * %x + %x", a, b, c)
            .isEqualTo(model(format, lowBits, grid, drop, new long[] {a, b, c}));
      }
    }
  }

  private static double model(FloatFormat format, int lowBits, int grid, int drop, long[] abc) {
    BigInteger x = BigInteger.valueOf(format.significand(abc[0]));
    BigInteger y = BigInteger.valueOf(format.significand(abc[1]));
    BigInteger low = BigInteger.ONE.shiftLeft(lowBits);
    BigInteger omitted = x.mod(low).multiply(y.mod(low));
    BigInteger product = x.multiply(y).subtract(omitted);
    product =
        product
            .add(omitted.signum() == 0 ? BigInteger.ZERO : low.pow(2).shiftRight(2))
            .shiftRight(lowBits);
    int power = format.exponent(abc[0]) + format.exponent(abc[1]) - 2 * format.bias();
    int lead = format.exponent(abc[2]) - format.bias() - power;
    if (lead >= drop) {
      return format.toDouble(abc[2]);
    }
    BigInteger whole = BigInteger.valueOf(format.significand(abc[2]));
    int shift = lead + grid - format.mantissaBits();
    BigInteger cut = whole.shiftLeft(shift);
    cut =
        lead + grid <= -2
            ? BigInteger.ZERO
            : cut.shiftRight(shift).equals(whole) ? cut : cut.setBit(0);
    BigInteger sum =
        (format.sign(abc[0] ^ abc[1]) == 0 ? product : product.negate())
            .add(format.sign(abc[2]) == 0 ? cut : cut.negate());
    return Math.scalb(
        format.equals(FloatFormat.DOUBLE) ? sum.doubleValue() : sum.floatValue(), power - grid);
  }
}
