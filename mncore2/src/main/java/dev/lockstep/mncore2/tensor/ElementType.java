package dev.lockstep.mncore2.tensor;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Scalar;
import dev.lockstep.mncore2.arith.FloatFormat;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The types of the elements of tensors. An element is held in a long: an integer or a character as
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

  private static final List<ElementType> ALL = List.of(values());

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
  public long decode(long longWord, int lane) {
    long leading = longWord << (lane * bits);
    long raw = kind == Kind.SIGNED ? leading >> -bits : leading >>> -bits;
    return kind == Kind.FLOAT ? Double.doubleToRawLongBits(toDouble(raw)) : raw;
  }

  private double toDouble(long raw) {
    FloatFormat format = format();
    if (bits > Byte.SIZE) {
      return format.toDouble(raw);
    }
    // The byte formats have denormals, and E4M3 keeps only its last code for infinity.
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

  /** Returns the narrowest kind of number that holds every element of this type. */
  public Scalar scalar() {
    if (kind == Kind.FLOAT) {
      return this == DOUBLE ? Scalar.FLOAT64 : Scalar.FLOAT32;
    }
    return Scalar.integer(kind == Kind.SIGNED, bits);
  }

  /** Returns the type that stores an array's numbers as they are. */
  public static ElementType of(Scalar scalar) {
    return scalar == Scalar.FLOAT16
        ? HALF
        : ALL.stream().filter(type -> type.scalar() == scalar).findFirst().orElseThrow();
  }

  /** Reads a type's name. */
  public static ElementType parse(Cursor in) {
    in.skipBlanks();
    int start = in.position();
    String name = in.name();
    for (int i = 0; i < ALL.size(); i++) {
      if (ALL.get(i).spelling.equals(name)) {
        return ALL.get(i);
      }
    }
    throw new InputException(
        Diagnostic.error(in.span(start), "element-type", "`" + name + "` is not an element type")
            .withFix(
                "the types are "
                    + ALL.stream().map(ElementType::spelling).collect(Collectors.joining(", "))));
  }

  /** Returns the bits of the value of this type that is nearest to a double; ties go to even. */
  long encodeFloat(double value) {
    if (bits > Byte.SIZE) {
      long sign = (Double.doubleToRawLongBits(value) >>> -1) << (bits - 1);
      return format().roundFrom(FloatFormat.DOUBLE, Double.doubleToRawLongBits(value)) | sign;
    }
    return nearestByte(Math.abs(value))
        | ((Double.doubleToRawLongBits(value) >>> -1) << (Byte.SIZE - 1));
  }

  /** The codes of the magnitudes rise with them, so the bits are found one after another. */
  private int nearestByte(double size) {
    int below = 0;
    for (int bit = 1 << (Byte.SIZE - 2); bit > 0; bit >>= 1) {
      below |= toDouble(below | bit) < size ? bit : 0;
    }
    double gain = (size - toDouble(below)) - (toDouble(below + 1) - size);
    return (Double.isInfinite(size) || gain > 0 || (gain == 0 && below % 2 == 1))
        ? below + 1
        : below;
  }

  private FloatFormat format() {
    return switch (this) {
      case DOUBLE -> FloatFormat.DOUBLE;
      case HALF -> FloatFormat.HALF;
      case E4M3 -> new FloatFormat(4, 3);
      case E5M2 -> new FloatFormat(5, 2);
      default -> FloatFormat.SINGLE;
    };
  }

  /** Writes an element in full. */
  public String show(long element) {
    return switch (kind) {
      case UNSIGNED, SIGNED, FLOAT -> scalar().show(element);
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
}
