package dev.lockstep.mncore2.judge;

import dev.lockstep.core.FloatText;
import dev.lockstep.mncore2.arith.FloatFormat;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;

/**
 * The types of a testcase's tensors. An element is held in a long: an integer or a character as
 * itself, and a float as the bits of the double of the same value.
 */
public enum ElementType {
  ULONG("ULong", Kind.UNSIGNED, 64),
  UINT("UInt", Kind.UNSIGNED, 32),
  USHORT("UShort", Kind.UNSIGNED, 16),
  UBYTE("UByte", Kind.UNSIGNED, 8),
  LONG("Long", Kind.SIGNED, 64),
  INT("Int", Kind.SIGNED, 32),
  SHORT("Short", Kind.SIGNED, 16),
  BYTE("Byte", Kind.SIGNED, 8),
  DOUBLE("Double", Kind.FLOAT, 64),
  FLOAT("Float", Kind.FLOAT, 32),
  HALF("Half", Kind.FLOAT, 16),
  E4M3("E4M3", Kind.FLOAT, 8),
  E5M2("E5M2", Kind.FLOAT, 8),
  STRING("String", Kind.TEXT, 8);

  /** How elements are written and compared. */
  public enum Kind {
    UNSIGNED,
    SIGNED,
    FLOAT,
    TEXT
  }

  static final List<ElementType> ALL = List.of(values());

  private final String spelling;
  private final Kind kind;
  private final int bits;

  ElementType(String spelling, Kind kind, int bits) {
    this.spelling = spelling;
    this.kind = kind;
    this.bits = bits;
  }

  public String spelling() {
    return spelling;
  }

  public Kind kind() {
    return kind;
  }

  public int bits() {
    return bits;
  }

  /** Returns the element in a lane of a long word; lane 0 is the most significant. */
  long decode(long longWord, int lane) {
    long leading = longWord << (lane * bits);
    long raw = kind == Kind.SIGNED ? leading >> -bits : leading >>> -bits;
    return kind == Kind.FLOAT ? Double.doubleToRawLongBits(toDouble(raw)) : raw;
  }

  private double toDouble(long raw) {
    if (bits > Byte.SIZE) {
      return (this == DOUBLE
              ? FloatFormat.DOUBLE
              : this == FLOAT ? FloatFormat.SINGLE : FloatFormat.HALF)
          .toDouble(raw);
    }
    // The byte formats have denormals, and E4M3 keeps only its last code for infinity.
    FloatFormat format = this == E4M3 ? new FloatFormat(4, 3) : new FloatFormat(5, 2);
    int exponent = format.exponent(raw);
    boolean infinite =
        this == E4M3
            ? format.magnitude(raw) == format.magnitude(-1)
            : exponent == format.maxExponent();
    double magnitude =
        Math.scalb(
            (double) (exponent == 0 ? format.mantissa(raw) : format.significand(raw)),
            Math.max(exponent, 1) - format.bias() - format.mantissaBits());
    return Math.copySign(infinite ? Double.POSITIVE_INFINITY : magnitude, -format.sign(raw));
  }

  /** Tells whether an element is wrong: further from the expected one than both tolerances. */
  boolean differs(long actual, long expected, Tolerance tolerance) {
    if (actual == expected || kind == Kind.TEXT) {
      return actual != expected;
    }
    if (kind != Kind.FLOAT) {
      double error = integer(actual).subtract(integer(expected)).doubleValue();
      return tolerance.isExceeded(error, integer(expected).doubleValue());
    }
    double wanted = Double.longBitsToDouble(expected);
    return tolerance.isExceeded(Double.longBitsToDouble(actual) - wanted, wanted);
  }

  private BigInteger integer(long element) {
    return new BigInteger(show(element));
  }

  /** Writes an element in full. */
  public String show(long element) {
    return switch (kind) {
      case UNSIGNED -> Long.toUnsignedString(element);
      case SIGNED -> Long.toString(element);
      case FLOAT -> FloatText.shortest(Double.longBitsToDouble(element));
      case TEXT -> "'" + escape((char) element) + "'";
    };
  }

  private static String escape(char c) {
    if (c == '\n') {
      return "\\n";
    }
    return (c >= ' ' && c <= '~')
        ? String.valueOf(c)
        : "\\x" + HexFormat.of().toHexDigits((byte) c);
  }

  /** Writes the difference of two numbers in full. */
  String showError(long actual, long expected) {
    return kind == Kind.FLOAT
        ? FloatText.shortest(Double.longBitsToDouble(actual) - Double.longBitsToDouble(expected))
        : integer(actual).subtract(integer(expected)).toString();
  }
}
