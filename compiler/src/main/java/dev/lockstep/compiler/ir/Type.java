package dev.lockstep.compiler.ir;

/**
 * The types of values. Each is held in a long: a truth value as 0 or 1, a 32-bit integer or the
 * bits of a float extended by their sign, and the others as they are. Narrower integers exist only
 * in memory, and a pointer is an {@link #I64}.
 */
public enum Type {
  BOOL(1),
  I32(32),
  I64(64),
  F32(32),
  F64(64);

  private final int bits;

  Type(int bits) {
    this.bits = bits;
  }

  public int bits() {
    return bits;
  }

  public boolean isFloat() {
    return this == F32 || this == F64;
  }

  public boolean isInteger() {
    return this == I32 || this == I64;
  }

  /** Returns the integer type of the same width. */
  public Type integer() {
    return bits == Long.SIZE ? I64 : I32;
  }

  /** Cuts a long to this type. */
  public long wrap(long value) {
    return this == BOOL ? value & 1 : bits == Integer.SIZE ? (int) value : value;
  }

  /** Returns the bits of the nearest value of this float type. */
  public long encode(double value) {
    return this == F32 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
  }

  /** Returns the value of some bits of this float type. */
  public double decode(long value) {
    return this == F32 ? Float.intBitsToFloat((int) value) : Double.longBitsToDouble(value);
  }
}
