package dev.lockstep.mncore2.arith;

import dev.lockstep.mncore2.isa.Precision;

/**
 * The MAU's multiplier and adder in one of their modes, for one result.
 *
 * <p>This is not an IEEE FMA. The multiplier leaves out the product of the two factors' low bits,
 * and the adder is a fixed window placed by the factors' exponents. Sums are formed in 128 bits, in
 * units of that window's last place, the grid.
 *
 * @param addend the format of c, and of a vector's factors: halves are widened first
 * @param fractionBits the places of a factor below its leading 1
 * @param lowBits the width of the low parts whose product is left out
 * @param gridDepth how far the grid lies below the sum of the factors' exponents
 * @param dropDistance how far c must lie above that sum for the product to vanish
 */
public record Datapath(
    FloatFormat addend, int fractionBits, int lowBits, int gridDepth, int dropDistance) {
  /** Far enough that the product could not change the result anyway. */
  private static final int NEVER_SEEN = 70;

  public static final Datapath VECTOR_DOUBLE = new Datapath(FloatFormat.DOUBLE, 52, 16, 88, 55);
  public static final Datapath VECTOR_SINGLE = new Datapath(FloatFormat.SINGLE, 23, 5, 41, 26);
  public static final Datapath VECTOR_HALF = new Datapath(FloatFormat.SINGLE, 23, 0, 28, 26);
  static final Datapath MATRIX_DOUBLE = new Datapath(FloatFormat.DOUBLE, 51, 16, 86, 57);
  static final Datapath MATRIX_SINGLE = new Datapath(FloatFormat.SINGLE, 22, 5, 39, NEVER_SEEN);
  static final Datapath MATRIX_PSEUDO = new Datapath(FloatFormat.SINGLE, 17, 0, 34, NEVER_SEEN);
  static final Datapath MATRIX_HALF = new Datapath(FloatFormat.SINGLE, 8, 0, 26, 30);

  /** The highest place of the 128 that c may take. */
  private static final int TOP_PLACE = 120;

  public static Datapath vector(Precision precision) {
    return precision == Precision.DOUBLE
        ? VECTOR_DOUBLE
        : precision == Precision.HALF ? VECTOR_HALF : VECTOR_SINGLE;
  }

  /** Returns a times b plus c, rounded once to {@code result}. */
  public long fma(long a, long b, long c, FloatFormat result) {
    int exponentA = addend.exponent(a);
    int exponentB = addend.exponent(b);
    if (exponentA == 0 || exponentB == 0) {
      return result.roundFrom(addend, c);
    }
    int sign = addend.sign(a ^ b);
    if (Math.max(exponentA, exponentB) == addend.maxExponent()) {
      return result.infinity(
          addend.exponent(c) == addend.maxExponent() ? sign & addend.sign(c) : sign);
    }
    long x = addend.significand(a);
    long y = addend.significand(b);
    long signedX = sign == 0 ? x : -x;
    long exact = signedX * y;
    long correction = sign == 0 ? truncationError(x, y) : -truncationError(x, y);
    long low = exact + correction;
    long high = Math.multiplyHigh(signedX, y) + (correction >> 63) + carry(exact, correction);
    return add(high, low, exponentA + exponentB - 2 * addend.bias(), c, result);
  }

  /** Returns what the multiplier adds to the exact product of two unsigned significands. */
  long truncationError(long x, long y) {
    long mask = (1L << lowBits) - 1;
    long omitted = (x & mask) * (y & mask);
    return ((-omitted >> 63) & ((1L << (2 * lowBits)) >> 2)) - omitted;
  }

  /** Returns the carry out of the unsigned sum of two longs. */
  static long carry(long x, long y) {
    return ((x & y) | ((x | y) & ~(x + y))) >>> 63;
  }

  /**
   * Adds c to a signed 128-bit sum of products of significands, and rounds.
   *
   * @param power the sum of the factors' unbiased exponents
   */
  long add(long productHigh, long productLow, int power, long c, FloatFormat result) {
    int exponent = addend.exponent(c);
    int lead = exponent - addend.bias() - power;
    if (exponent == addend.maxExponent() || (exponent != 0 && lead >= dropDistance)) {
      return result.roundFrom(addend, c);
    }
    // When c would not fit, the grid is made coarser; what the product loses is far below it.
    int top = exponent == 0 ? Integer.MIN_VALUE / 2 : lead + gridDepth;
    int coarsening = Math.max(0, top - TOP_PLACE);
    int places = 2 * fractionBits - gridDepth + coarsening;
    long high = productHigh;
    long low = productLow << Math.max(0, -places);
    if (places > 0) {
      low = (high << -places) | (productLow >>> places) | sticky(productLow << -places);
      high >>= places;
    }
    // A c that lies two places or more under the grid does not even set the last bit.
    if (top > -2) {
      int shift = top - coarsening - addend.mantissaBits();
      long magnitude = addend.significand(c);
      if (shift < 0) {
        magnitude = (magnitude >>> -shift) | sticky(magnitude << shift);
        shift = 0;
      }
      long signed = addend.sign(c) == 0 ? magnitude : -magnitude;
      long addLow = shift < Long.SIZE ? signed << shift : 0;
      high += (shift < Long.SIZE ? signed >> 1 >> ~shift : signed << shift) + carry(low, addLow);
      low += addLow;
    }
    return round(high, low, power - gridDepth + coarsening, result);
  }

  private static long sticky(long lostBits) {
    return (lostBits | -lostBits) >>> 63;
  }

  private static long round(long high, long low, int scale, FloatFormat result) {
    long negative = high >> 63;
    long magnitudeLow = (low ^ negative) - negative;
    long magnitudeHigh = (high ^ negative) + (negative & (sticky(low) - 1) & 1);
    int places = Long.SIZE + 2 - Long.numberOfLeadingZeros(magnitudeHigh);
    if (magnitudeHigh == 0 && (magnitudeLow >>> 62) == 0) {
      return result.round((int) -negative, magnitudeLow, scale);
    }
    long kept = (magnitudeHigh << -places) | (magnitudeLow >>> places);
    return result.round((int) -negative, kept | sticky(magnitudeLow << -places), scale + places);
  }
}
