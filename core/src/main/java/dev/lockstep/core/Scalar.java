package dev.lockstep.core;

import java.math.BigInteger;
import java.util.OptionalLong;

/**
 * The kinds of number in a {@link Tensor}. A number is held in a long: an integer as itself, and a
 * float as the bits of the double of the same value.
 */
public enum Scalar {
  INT8('i', 8),
  INT16('i', 16),
  INT32('i', 32),
  INT64('i', 64),
  UINT8('u', 8),
  UINT16('u', 16),
  UINT32('u', 32),
  UINT64('u', 64),
  FLOAT16('f', 16),
  FLOAT32('f', 32),
  FLOAT64('f', 64);

  private final char kind;
  private final int bits;

  Scalar(char kind, int bits) {
    this.kind = kind;
    this.bits = bits;
  }

  public static Scalar integer(boolean signed, int bits) {
    return values()[
        (signed ? INT8 : UINT8).ordinal() + Integer.numberOfTrailingZeros(bits / Byte.SIZE)];
  }

  public int bits() {
    return bits;
  }

  public int bytes() {
    return bits / Byte.SIZE;
  }

  public boolean isFloat() {
    return kind == 'f';
  }

  public boolean isSigned() {
    return kind == 'i';
  }

  /** Returns NumPy's code for it, without the byte order. */
  String code() {
    return kind + Integer.toString(bytes());
  }

  public double toDouble(long number) {
    if (isFloat()) {
      return Double.longBitsToDouble(number);
    }
    return (number >= 0 || isSigned()) ? (double) number : toInteger(number).doubleValue();
  }

  /** Returns the value of an integer. */
  public BigInteger toInteger(long number) {
    return (number >= 0 || isSigned()) ? BigInteger.valueOf(number) : new BigInteger(show(number));
  }

  /** Tells whether an integer kind can hold a value. */
  public boolean holds(BigInteger value) {
    return isSigned() ? value.bitLength() < bits : value.signum() >= 0 && value.bitLength() <= bits;
  }

  /**
   * Converts a number of another kind, unless that would change it by more than a float's rounding:
   * nothing wraps, overflows or loses its fraction. A float is rounded only when it is stored.
   */
  public OptionalLong convert(Scalar from, long number) {
    if (isFloat()) {
      double value = from.toDouble(number);
      // These lie halfway between the largest number and the next power of two.
      double overflow = this == FLOAT16 ? 0x1.ffep15 : 0x1.ffffffp127;
      return (this != FLOAT64 && Double.isFinite(value) && Math.abs(value) >= overflow)
          ? OptionalLong.empty()
          : OptionalLong.of(Double.doubleToRawLongBits(value));
    }
    long whole = number;
    boolean isAboveLongs = from == UINT64 && number < 0;
    if (from.isFloat()) {
      double value = from.toDouble(number);
      if (value != Math.rint(value) || value < -0x1p63 || value >= 0x1p64) {
        return OptionalLong.empty();
      }
      isAboveLongs = value >= 0x1p63;
      whole = (long) (isAboveLongs ? value - 0x1p64 : value);
    }
    int spare = Long.SIZE - bits;
    boolean fits =
        isAboveLongs
            ? this == UINT64
            : isSigned()
                ? whole << spare >> spare == whole
                : whole >= 0 && whole << spare >>> spare == whole;
    return fits ? OptionalLong.of(whole) : OptionalLong.empty();
  }

  /** Writes a number in full. */
  public String show(long number) {
    if (isFloat()) {
      return FloatText.shortest(Double.longBitsToDouble(number));
    }
    return isSigned() ? Long.toString(number) : Long.toUnsignedString(number);
  }
}
