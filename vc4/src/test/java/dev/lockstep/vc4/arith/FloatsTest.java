package dev.lockstep.vc4.arith;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;

/** Holds the float operations, with their shortcuts, to exact arithmetic that is then cut. */
class FloatsTest {
  private static final int[] EXPONENTS = {0, 1, 2, 24, 40, 63, 64, 65, 127, 190, 191, 192, 254};
  private static final int[] FRACTIONS = {0, 1, 0x400000, 0x7ffffe, 0x7fffff};

  private static int operand(Random random, int near) {
    int exponent =
        switch (random.nextInt(4)) {
          case 0 -> EXPONENTS[random.nextInt(EXPONENTS.length)];
          case 1 -> random.nextInt(255);
          case 2 -> Math.clamp(((near >>> 23) & 255) + random.nextInt(-60, 60), 0, 254);
          default -> Math.clamp(((near >>> 23) & 255) + random.nextInt(-1, 2), 0, 254);
        };
    int fraction =
        random.nextBoolean()
            ? random.nextInt(1 << 23)
            : FRACTIONS[random.nextInt(FRACTIONS.length)];
    return (random.nextInt(2) << 31) | (exponent << 23) | fraction;
  }

  private static BigDecimal exact(int bits) {
    float value = Float.intBitsToFloat(bits);
    return new BigDecimal(Math.abs(value) < Float.MIN_NORMAL ? 0 : value);
  }

  private static int towardZero(BigDecimal exact) {
    BigDecimal size = exact.abs();
    float cut = Math.min(size.floatValue(), Float.MAX_VALUE);
    cut = new BigDecimal(cut).compareTo(size) > 0 ? Math.nextDown(cut) : cut;
    cut = size.compareTo(new BigDecimal(0x1p128)) >= 0 ? Float.POSITIVE_INFINITY : cut;
    return cut < Float.MIN_NORMAL ? 0 : Float.floatToRawIntBits(exact.signum() * cut);
  }

  private static void check(IntBinaryOperator operation, BinaryOperator<BigDecimal> meaning) {
    Random random = new Random(4);
    for (int i = 0; i < Integer.getInteger("lockstep.cases", 60_000); i++) {
      int x = operand(random, 127 << 23);
      int y = operand(random, x);
      int expected = towardZero(meaning.apply(exact(x), exact(y)));
      assertThat(operation.applyAsInt(x, y)).as("%x and %x", x, y).isEqualTo(expected);
    }
  }

  @Test
  void sumsRoundTowardZero() {
    check(Floats::add, BigDecimal::add);
  }

  @Test
  void differencesRoundTowardZero() {
    check(Floats::subtract, BigDecimal::subtract);
  }

  @Test
  void productsRoundTowardZero() {
    check(Floats::multiply, BigDecimal::multiply);
  }
}
