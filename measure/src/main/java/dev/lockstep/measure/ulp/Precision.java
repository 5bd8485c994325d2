package dev.lockstep.measure.ulp;

import java.util.Locale;
import java.util.random.RandomGenerator;

/** The float types. Values of both are held as doubles. */
public enum Precision {
  FLOAT(Float.PRECISION, Float.MAX_EXPONENT, Float.SIZE),
  DOUBLE(Double.PRECISION, Double.MAX_EXPONENT, Double.SIZE);

  /** Inputs are grouped by this many of their leading bits, the sign included. */
  static final int BIN_BITS = 12;

  private final int digits;
  private final int maxExponent;
  private final int size;

  Precision(int digits, int maxExponent, int size) {
    this.digits = digits;
    this.maxExponent = maxExponent;
    this.size = size;
  }

  /** Returns its name in OpenCL C. */
  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }

  public double round(double value) {
    return this == FLOAT ? (float) value : value;
  }

  /** Returns a value in hexadecimal, which is exact, and in decimal. */
  public String show(double value) {
    String decimal = this == FLOAT ? Float.toString((float) value) : Double.toString(value);
    return Double.isFinite(value) ? Double.toHexString(value) + " (" + decimal + ")" : decimal;
  }

  /** Returns the unit in the last place of the numbers that have a value's exponent. */
  double ulp(double value) {
    return Math.scalb(
        1.0, Math.clamp(Math.getExponent(value), 1 - maxExponent, maxExponent) - digits + 1);
  }

  double smallestNormal() {
    return Math.scalb(1.0, 1 - maxExponent);
  }

  double largest() {
    return Math.scalb(2 - ulp(1), maxExponent);
  }

  double anyBits(RandomGenerator random) {
    return fromBits(random.nextLong());
  }

  int bin(double value) {
    return this == FLOAT
        ? Float.floatToRawIntBits((float) value) >>> (size - BIN_BITS)
        : (int) (Double.doubleToRawLongBits(value) >>> (size - BIN_BITS));
  }

  /** Returns the input of a bin that is nearest to zero. */
  double binStart(int bin) {
    return fromBits((long) bin << (size - BIN_BITS));
  }

  private double fromBits(long bits) {
    return this == FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }
}
