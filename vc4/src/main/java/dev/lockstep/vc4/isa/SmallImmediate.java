package dev.lockstep.vc4.isa;

/** The constants and rotations that can take the place of a read from file B. */
public final class SmallImmediate {
  /** The codes below are whole numbers, and those from here powers of two as floats. */
  public static final int FIRST_FLOAT = 32;

  /** Rotates by r5. The codes above it rotate by their distance from it. */
  public static final int ROTATION = 48;

  private SmallImmediate() {}

  /** Returns the bits that a code gives as an operand. */
  public static int value(int code) {
    if (code >= FIRST_FLOAT && code < ROTATION) {
      return Float.floatToRawIntBits(Math.scalb(1f, (code << 28) >> 28));
    }
    return (code << 27) >> 27;
  }

  /** Returns the code that gives some bits and rotates nothing, or -1. */
  public static int codeOf(int bits) {
    int exponent = Math.getExponent(Float.intBitsToFloat(bits));
    int code = (bits >= -16 && bits < 16) ? bits & 31 : FIRST_FLOAT + (exponent & 15);
    return value(code) == bits ? code : -1;
  }
}
