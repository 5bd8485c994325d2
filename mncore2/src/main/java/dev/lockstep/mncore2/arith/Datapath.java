package dev.lockstep.mncore2.arith;

import dev.lockstep.mncore2.isa.Precision;

/**
 * The MAU's multiplier and adder in one of their modes, for one result.
 *
 * <p>This is not an IEEE FMA. The multiplier leaves out the product of the two factors' low bits,
 * and the adder is a fixed window placed by the factors' exponents. Sums are formed in units of
 * that window's last place, the grid.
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
  private static final int NEVER_SEEN = 50;

  public static final Datapath VECTOR_DOUBLE = new Datapath(FloatFormat.DOUBLE, 52, 16, 88, 55);
  public static final Datapath VECTOR_SINGLE = new Datapath(FloatFormat.SINGLE, 23, 5, 41, 26);
  public static final Datapath VECTOR_HALF = new Datapath(FloatFormat.SINGLE, 23, 0, 28, 26);
  static final Datapath MATRIX_DOUBLE = new Datapath(FloatFormat.DOUBLE, 51, 16, 86, 57);
  static final Datapath MATRIX_SINGLE = new Datapath(FloatFormat.SINGLE, 22, 5, 39, NEVER_SEEN);
  static final Datapath MATRIX_PSEUDO = new Datapath(FloatFormat.SINGLE, 17, 0, 34, NEVER_SEEN);
  static final Datapath MATRIX_HALF = new Datapath(FloatFormat.SINGLE, 8, 0, 26, 30);

  /** The highest place that c may take in the sum's leading long. */
  private static final int TOP_PLACE = 58;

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
    long negative = -sign;
    long x = (addend.significand(a) ^ negative) - negative;
    long y = addend.significand(b);
    long exact = x * y;
    long error = truncationError(x, y);
    long high = isWide() ? Math.multiplyHigh(x, y) + (error >> 63) + carry(exact, error) : 0;
    return add(high, exact + error, exponentA + exponentB - 2 * addend.bias(), c, result);
  }

  /** Tells whether sums need 128 bits. Otherwise their high halves are ignored. */
  boolean isWide() {
    return addend.bits() == Long.SIZE;
  }

  /** Returns what the multiplier adds to the exact product of two signed significands. */
  long truncationError(long x, long y) {
    long mask = (1L << lowBits) - 1;
    long omitted = (Math.abs(x) & mask) * (Math.abs(y) & mask);
    long error = ((-omitted >> 63) & ((1L << (2 * lowBits)) >> 2)) - omitted;
    long negative = (x ^ y) >> 63;
    return (error ^ negative) - negative;
  }

  /** Returns the carry out of the unsigned sum of two longs. */
  static long carry(long x, long y) {
    return ((x & y) | ((x | y) & ~(x + y))) >>> 63;
  }

  /**
   * Adds c to a signed sum of products of significands, and rounds.
   *
   * @param power the sum of the factors' unbiased exponents
   */
  long add(long high, long low, int power, long c, FloatFormat result) {
    int exponent = addend.exponent(c);
    int lead = exponent - addend.bias() - power;
    if (exponent == addend.maxExponent() || (exponent != 0 && lead >= dropDistance)) {
      return result.roundFrom(addend, c);
    }
    // A c that lies two places or more under the grid does not even set the last bit.
    boolean counts = exponent != 0 && lead + gridDepth > -2;
    int top = counts ? lead + gridDepth : addend.mantissaBits();
    // When c would not fit, the grid is made coarser; what the product loses is far below it.
    int coarsening = Math.max(0, top - (isWide() ? Long.SIZE : 0) - TOP_PLACE);
    int shift = top - coarsening - addend.mantissaBits();
    long term = counts ? cut(c, Math.max(0, -shift)) : 0;
    int places = 2 * fractionBits - gridDepth + coarsening;
    int scale = power - gridDepth + coarsening;
    if (isWide()) {
      long product = (high << -places) | (low >>> places) | sticky(low << -places);
      return addWide(high >> places, product, term, Math.max(0, shift), scale, result);
    }
    long sum = jam(low << Math.max(0, -places), Math.max(0, places)) + (term << Math.max(0, shift));
    return result.round((int) (sum >>> 63), Math.abs(sum), scale);
  }

  /** Returns c's signed significand, less the places that lie under the grid. */
  private long cut(long c, int places) {
    long negative = -addend.sign(c);
    return (jam(addend.significand(c), places) ^ negative) - negative;
  }

  /** Shifts right by up to 63 places, and sets the last bit if any that was lost was set. */
  private static long jam(long value, int places) {
    return (value >> places) | sticky(value & ((1L << places) - 1));
  }

  private static long sticky(long lostBits) {
    return (lostBits | -lostBits) >>> 63;
  }

  private static long addWide(
      long high, long low, long term, int shift, int scale, FloatFormat result) {
    long termLow = shift < Long.SIZE ? term << shift : 0;
    long termHigh = shift < Long.SIZE ? term >> 1 >> ~shift : term << shift;
    long sumHigh = high + termHigh + carry(low, termLow);
    long negative = sumHigh >> 63;
    long magnitudeLow = ((low + termLow) ^ negative) - negative;
    long magnitudeHigh = (sumHigh ^ negative) + (negative & (sticky(magnitudeLow) ^ 1));
    if (magnitudeHigh == 0 && magnitudeLow >= 0) {
      return result.round((int) -negative, magnitudeLow, scale);
    }
    int places = Long.SIZE + 1 - Long.numberOfLeadingZeros(magnitudeHigh);
    long kept = (magnitudeHigh << -places) | (magnitudeLow >>> places);
    return result.round((int) -negative, kept | sticky(magnitudeLow << -places), scale + places);
  }
}
