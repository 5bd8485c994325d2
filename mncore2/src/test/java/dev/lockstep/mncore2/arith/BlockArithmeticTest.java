package dev.lockstep.mncore2.arith;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.mncore2.CornerFloats;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Reduction;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockArithmeticTest {
  @ParameterizedTest
  @CsvSource({
    "DOUBLE, 0, false",
    "SINGLE, 0, false",
    "PSEUDO_SINGLE, 0, false",
    "HALF, 0, false",
    "HALF, 3, false",
    "HALF, 1, true"
  })
  void aBlockFloatIsTheNearestMultipleOfItsLastPlace(
      Precision precision, int dropped, boolean extended) {
    BlockFloat conversion = BlockFloat.of(precision, dropped, extended);
    FloatFormat format = conversion.format();
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      long largest = format.magnitude(CornerFloats.withExponent(random, format, format.bias()));
      long value = CornerFloats.withExponent(random, format, format.bias() - random.nextInt(1, 25));
      int blockExponent = conversion.blockExponent(largest);
      for (long element : new long[] {largest, value}) {
        long converted = conversion.convert(element, blockExponent);
        int exponent =
            format.exponent(converted) == 0 ? blockExponent - BlockFloat.EXTENSION : blockExponent;
        double unit = Math.scalb(1.0, exponent - format.bias() - format.mantissaBits() + 1);
        double step = precision == Precision.PSEUDO_SINGLE ? 32 * unit : unit;
        assertThat(format.mantissa(converted) * unit)
            .isEqualTo(Math.rint(Math.abs(format.toDouble(element)) / step) * step);
        assertThat(format.sign(converted)).isEqualTo(format.sign(element));
      }
    }
  }

  /** These properties are published for every product that the vendor's emulator gives. */
  @Test
  void extendedProductsRoundToANeighbourAndAreSymmetric() {
    for (int factors = 1; factors <= 2; factors++) {
      int places = factors * BlockFloat.EXTENSION;
      int broken = 0;
      for (int x = 0; x < 512; x++) {
        for (int y = 0; y <= x; y++) {
          int up = ExtendedProduct.of(x, y, factors) - ((x * y) >> places);
          int halfOrMore = ((x * y) >> (places - 1)) & 1;
          broken +=
              (up < 0
                      || up > halfOrMore
                      || ExtendedProduct.of(y, x, factors) != ExtendedProduct.of(x, y, factors))
                  ? 1
                  : 0;
        }
      }
      assertThat(broken).isZero();
    }
  }

  @Test
  void aFloatSumRoundsEachTermToThreeGuardBits() {
    Reducer sum = Reducer.of(new Reduction(Reduction.Op.FLOAT_ADD, Precision.SINGLE), 4, false);
    // Beside 1 the terms are rounded to multiples of 2^-26, so 1.25 of those counts as 1.
    long[] terms = {bits(1), bits(0x1.4p-26f), bits(-1), bits(0x1p-28f)};
    assertThat(sum.reduce(terms, 0, 1, 0)).isEqualTo(bits(0x1p-26f));
  }

  @Test
  void aMaximumPutsPlusZeroAboveMinusZero() {
    Reducer max = Reducer.of(new Reduction(Reduction.Op.MAX, Precision.SINGLE), 2, false);
    assertThat(max.reduce(new long[] {bits(-0f), bits(0f)}, 0, 1, 0)).isZero();
  }

  private static long bits(float value) {
    return Integer.toUnsignedLong(Float.floatToRawIntBits(value));
  }
}
