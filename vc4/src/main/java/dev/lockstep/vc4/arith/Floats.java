package dev.lockstep.vc4.arith;

/**
 * A QPU's floats, as their bits. Results round toward zero, but overflow to infinity. Denormals
 * count as zero, a NaN counts as the infinity of its sign, and a zero result is always positive.
 *
 * <p>Each operation forms its exact result in a double and cuts it to 24 bits.
 */
public final class Floats {
  static final int SIGN = 0x8000_0000;
  static final int EXPONENT = 0x7f80_0000;
  static final int FRACTION_BITS = 23;

  /** The fraction bits that a double has beyond a float's. */
  private static final int SPARE_BITS = 52 - FRACTION_BITS;

  private static final long REBIAS =
      (long) (Double.MAX_EXPONENT - Float.MAX_EXPONENT) << FRACTION_BITS;
  private static final int SMALLEST = 1 << FRACTION_BITS;

  /** Operands whose exponents differ by no more than this have an exact sum in a double. */
  private static final int EXACT_GAP = (SPARE_BITS - 1) << FRACTION_BITS;

  private static final int QUARTER_RANGE = 64 << FRACTION_BITS;

  /** Makes a denormal zero, and leaves every normal float some of its size. */
  private static final float DROP_DENORMAL = 0x1.000002p-24f;

  private Floats() {}

  public static int add(int x, int y) {
    return sum(Float.intBitsToFloat(x), Float.intBitsToFloat(y));
  }

  /** Takes the host's sum, and a last place off it if that was rounded away from zero. */
  private static int sum(float a, float b) {
    float sum = a + b;
    int nearest = Float.floatToRawIntBits(sum);
    if (!areModerate(nearest, nearest)) {
      return anySum(a, b);
    }
    // The term that takes away the larger operand is exact, and the other never has the wrong sign.
    float shortfall = ((b - (sum - a)) + (a - (sum - b))) * DROP_DENORMAL;
    return nearest + (Float.floatToRawIntBits(Math.fma(shortfall, sum, 0f)) >> 31);
  }

  private static int anySum(float a, float b) {
    int x = Float.floatToRawIntBits(a);
    int y = Float.floatToRawIntBits(b);
    int exponentX = x & EXPONENT;
    int exponentY = y & EXPONENT;
    if (exponentX == 0 || exponentY == 0 || Math.abs(exponentX - exponentY) > EXACT_GAP) {
      return addNegligible(x, y);
    }
    if (exponentY == EXPONENT || exponentX == EXPONENT) {
      return clean(exponentY == EXPONENT ? y : x);
    }
    return truncate((double) a + b);
  }

  /** However small an operand of the other sign is, it takes a last place off the larger one. */
  private static int addNegligible(int x, int y) {
    boolean firstIsLarger = (x & EXPONENT) > (y & EXPONENT);
    int larger = firstIsLarger ? x : y;
    int smaller = firstIsLarger ? y : x;
    boolean borrows = (smaller & EXPONENT) != 0 && (larger & EXPONENT) != EXPONENT && (x ^ y) < 0;
    return borrows ? larger - 1 : clean(larger);
  }

  public static int subtract(int x, int y) {
    return sum(Float.intBitsToFloat(x), -Float.intBitsToFloat(y));
  }

  public static int multiply(int x, int y) {
    return areModerate(x, y)
        ? cut((double) Float.intBitsToFloat(x) * Float.intBitsToFloat(y))
        : multiplyAny(x, y);
  }

  private static int multiplyAny(int x, int y) {
    if ((x & EXPONENT) == 0 || (y & EXPONENT) == 0) {
      return 0;
    }
    double product = (double) Float.intBitsToFloat(x) * Float.intBitsToFloat(y);
    return truncate(Double.doubleToRawLongBits(product), (x ^ y) & SIGN);
  }

  /**
   * Compares without flushing denormals. NaNs lie beyond the infinities, and the zeros are equal.
   */
  public static boolean greater(int x, int y) {
    return (x < 0 ? -abs(x) : x) > (y < 0 ? -abs(y) : y);
  }

  public static int abs(int x) {
    return x & ~SIGN;
  }

  /** Truncates, and gives 0 for what an int cannot hold. */
  public static int toInteger(int x) {
    float value = Float.intBitsToFloat(x);
    return (value >= -0x1p31f && value < 0x1p31f) ? (int) value : 0;
  }

  /** The exponent is split off so that a power of two has a whole logarithm. */
  public static double log2(double x) {
    int exponent = Math.getExponent(x);
    return exponent + StrictMath.log(Math.scalb(x, -exponent)) / StrictMath.log(2);
  }

  /** Returns the value that an operand stands for. */
  static double value(int x) {
    return Float.intBitsToFloat(clean(x));
  }

  /** Turns a denormal into zero and a NaN into an infinity. */
  private static int clean(int x) {
    int exponent = x & EXPONENT;
    return exponent == 0 ? 0 : exponent == EXPONENT ? x & (SIGN | EXPONENT) : x;
  }

  /** Tells whether both have exponents from -63 to 64, so that their product cannot underflow. */
  private static boolean areModerate(int x, int y) {
    return ((x + QUARTER_RANGE) & (y + QUARTER_RANGE) & (2 * QUARTER_RANGE)) != 0;
  }

  /** Truncates a result that is not too small for a normal float. */
  private static int cut(double exact) {
    long kept = Double.doubleToRawLongBits(exact) & (-1L << SPARE_BITS);
    return Float.floatToRawIntBits((float) Double.longBitsToDouble(kept));
  }

  static int truncate(double exact) {
    long bits = Double.doubleToRawLongBits(exact);
    return truncate(bits, (int) (bits >>> Integer.SIZE) & SIGN);
  }

  private static int truncate(long doubleBits, int sign) {
    long magnitude = (doubleBits << 1 >>> (SPARE_BITS + 1)) - REBIAS;
    if (Long.compareUnsigned(magnitude - SMALLEST, EXPONENT - SMALLEST) < 0) {
      return sign | (int) magnitude;
    }
    return magnitude < SMALLEST ? 0 : sign | EXPONENT;
  }
}
