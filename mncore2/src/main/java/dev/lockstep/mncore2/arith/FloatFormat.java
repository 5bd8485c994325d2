package dev.lockstep.mncore2.arith;

import dev.lockstep.mncore2.isa.Precision;

/**
 * One of MN-Core 2's floating-point formats. There are no NaNs and no denormals: an exponent of 0
 * means zero and one of all ones infinity, whatever the mantissa. Values are the low bits of a
 * long, and bits above them are ignored.
 */
public record FloatFormat(int exponentBits, int mantissaBits) {
  public static final FloatFormat DOUBLE = new FloatFormat(11, 52);
  public static final FloatFormat SINGLE = new FloatFormat(8, 23);
  public static final FloatFormat HALF = new FloatFormat(6, 9);

  public static FloatFormat of(Precision precision) {
    return precision == Precision.DOUBLE ? DOUBLE : precision == Precision.HALF ? HALF : SINGLE;
  }

  /** Divides by 2 to the {@code places}, from 1 to 63, rounding to nearest with ties to even. */
  public static long shiftRounding(long magnitude, int places) {
    return (magnitude + (1L << (places - 1)) - 1 + ((magnitude >>> places) & 1)) >>> places;
  }

  public int bits() {
    return 1 + exponentBits + mantissaBits;
  }

  public int bias() {
    return maxExponent() >> 1;
  }

  /** Returns the exponent field of infinity. */
  public int maxExponent() {
    return (1 << exponentBits) - 1;
  }

  public long signBit() {
    return 1L << (bits() - 1);
  }

  /** Returns 1 for a negative value and 0 for a positive one. */
  public int sign(long value) {
    return (int) (value >>> (bits() - 1)) & 1;
  }

  public int exponent(long value) {
    return (int) (value >>> mantissaBits) & maxExponent();
  }

  public long mantissa(long value) {
    return value & ((1L << mantissaBits) - 1);
  }

  /** Returns the mantissa with its hidden leading one. */
  public long significand(long value) {
    return mantissa(value) | (1L << mantissaBits);
  }

  /** Returns all bits but the sign, which order values by size. */
  public long magnitude(long value) {
    return value & (signBit() - 1);
  }

  public long pack(int sign, int exponent, long mantissa) {
    return ((long) sign << (bits() - 1)) | ((long) exponent << mantissaBits) | mantissa;
  }

  public long infinity(int sign) {
    return pack(sign, maxExponent(), 0);
  }

  public long one() {
    return pack(0, bias(), 0);
  }

  /**
   * Rounds {@code magnitude}, which is below 2^63, times 2 to the {@code scale} as the MAU and the
   * reductions do: to nearest even, with every zero and underflow giving +0.
   */
  public long round(int sign, long magnitude, int scale) {
    int zeros = Long.numberOfLeadingZeros(magnitude);
    long significand = shiftRounding(magnitude << (zeros - 1), Long.SIZE - 2 - mantissaBits);
    int carry = (int) (significand >>> (mantissaBits + 1));
    int exponent = scale + Long.SIZE - 1 - zeros + bias() + carry;
    if (magnitude == 0 || exponent <= 0) {
      return 0;
    }
    return exponent >= maxExponent() ? infinity(sign) : pack(sign, exponent, mantissa(significand));
  }

  /** Converts a value of another format under the rules of {@link #round}. */
  public long roundFrom(FloatFormat from, long value) {
    int exponent = from.exponent(value);
    if (exponent == 0 || exponent == from.maxExponent()) {
      return exponent == 0 ? 0 : infinity(from.sign(value));
    }
    int scale = exponent - from.bias() - from.mantissaBits;
    return round(from.sign(value), from.significand(value), scale);
  }

  /**
   * Converts a value of a smaller format exactly.
   *
   * @param keepMantissa whether zeros and infinities keep theirs, as in the reduction network
   */
  public long widenFrom(FloatFormat from, long value, boolean keepMantissa) {
    // Masks in place of branches let the loops over this be vectorised.
    long magnitude = from.magnitude(value);
    long nonzero = (from.pack(0, 1, 0) - 1 - magnitude) >> 63;
    long infinite = (from.infinity(0) - 1 - magnitude) >> 63;
    long kept = keepMantissa ? magnitude : magnitude & nonzero & ~(infinite & from.mantissa(-1));
    long rebias = pack(0, bias() - from.bias(), 0);
    return ((value & from.signBit()) << (bits() - from.bits()))
        | ((kept << (mantissaBits - from.mantissaBits)) + (rebias & nonzero) + (rebias & infinite));
  }

  /**
   * Rounds a single to a half as the input suffix {@code r} does. It only clamps the exponent, so
   * zeros and infinities keep their sign and mantissa.
   */
  public static long narrowInput(long single) {
    long rounded = shiftRounding(SINGLE.magnitude(single), SINGLE.mantissaBits - HALF.mantissaBits);
    int exponent = (int) (rounded >>> HALF.mantissaBits) - SINGLE.bias() + HALF.bias();
    return HALF.pack(
        SINGLE.sign(single),
        Math.max(0, Math.min(exponent, HALF.maxExponent())),
        HALF.mantissa(rounded));
  }

  public double toDouble(long value) {
    return Double.longBitsToDouble(DOUBLE.widenFrom(this, value, false));
  }
}
