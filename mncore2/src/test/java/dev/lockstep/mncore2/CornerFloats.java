package dev.lockstep.mncore2;

import dev.lockstep.mncore2.arith.FloatFormat;
import java.util.Random;

/** Random floats that often sit on the edges where the machine's arithmetic has special rules. */
public final class CornerFloats {
  private CornerFloats() {}

  public static long any(Random random, FloatFormat format) {
    int exponent =
        switch (random.nextInt(12)) {
          case 0 -> random.nextInt(3);
          case 1 -> format.maxExponent() - random.nextInt(3);
          case 2 -> random.nextInt(format.maxExponent());
          default -> format.bias() + random.nextInt(-6, 7);
        };
    return random.nextInt(20) == 0 ? 0 : withExponent(random, format, exponent);
  }

  /** Makes a mantissa that is random, short, all ones, or has bits at its two ends only. */
  public static long withExponent(Random random, FloatFormat format, int exponent) {
    int bits = format.mantissaBits();
    long mantissa =
        switch (random.nextInt(6)) {
          case 0 -> random.nextLong() << random.nextInt(bits + 1);
          case 1 -> -1L << random.nextInt(7);
          case 2 -> (random.nextLong() << (bits - 3)) | random.nextInt(64);
          case 3 -> 0;
          default -> random.nextLong();
        };
    return format.pack(
        random.nextInt(2),
        Math.clamp(exponent, 0, format.maxExponent()),
        format.mantissa(mantissa));
  }

  /**
   * Makes an addend for a product: cancelling it, or at any distance that the adder tells apart.
   */
  public static long addend(Random random, FloatFormat format, long a, long b, int reach) {
    if (random.nextInt(8) == 0) {
      double product = -format.toDouble(a) * format.toDouble(b);
      return format.roundFrom(FloatFormat.DOUBLE, Double.doubleToRawLongBits(product))
          ^ random.nextInt(2);
    }
    int power = format.exponent(a) + format.exponent(b) - format.bias();
    return random.nextInt(8) == 0
        ? any(random, format)
        : withExponent(random, format, power + random.nextInt(-reach, reach));
  }
}
