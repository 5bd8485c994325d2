package dev.lockstep.mncore2.arith;

import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Precision;

/** The value and the flag that each ALU operation gives for one lane. */
public final class AluLanes {
  /** The top five mantissa bits of rsqrt, by the exponent's lowest bit and four mantissa bits. */
  private static final byte[] RSQRT_MANTISSAS = {
    13, 11, 10, 9, 8, 7, 6, 5, 4, 4, 3, 2, 2, 1, 1, 0,
    31, 30, 28, 26, 25, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13
  };

  private AluLanes() {}

  /** Returns the lane function of an operation that treats all lanes alike and apart. */
  public static LaneOp value(AluOp op, Precision precision, boolean unsigned) {
    int bits = precision.bits();
    FloatFormat format = FloatFormat.of(precision);
    return switch (op) {
      case ADD -> (x, y) -> x + y;
      case SUB -> (x, y) -> x - y;
      case INC -> (x, _) -> x + 1;
      case DEC -> (x, _) -> x - 1;
      case NOT -> (x, _) -> ~x;
      case AND -> (x, y) -> x & y;
      case OR -> (x, y) -> x | y;
      case XOR -> (x, y) -> x ^ y;
      case PASSA -> (x, _) -> x;
      case LOGICAL_NOT -> (x, _) -> isZero(x) & 1;
      case MAX, MIN, FLOAT_MAX, FLOAT_MIN -> choosing(flag(op, precision, unsigned));
      case SHIFT_LEFT -> (x, y) -> (x << (y & (bits - 1))) & isZero(y & bits);
      case SHIFT_RIGHT -> (x, y) -> shiftRight(x, (int) y, bits, unsigned);
      case ROTATE_LEFT -> (x, y) -> rotateLeft(x, (int) y, bits);
      case ROTATE_RIGHT -> (x, y) -> rotateLeft(x, (int) -y, bits);
      case PACKBIT -> (x, y) -> (x << 1) | (y >>> 63);
      case RSQRT -> (x, _) -> rsqrt(format, x);
      case RELU, RELU0, RELU1, RELU2, RELU3 -> gated(flag(op, precision, unsigned), format);
      case LEAKY_HALF -> (x, y) -> select(x >> 63, shrink(format, y, 1), y);
      case LEAKY_EIGHTH -> (x, y) -> select(x >> 63, shrink(format, y, 3), y);
      case LEAKY_DOUBLE -> (x, y) -> select(x >> 63, grow(format, y), y);
      case FLOOR -> (x, _) -> floor(format, x);
      case FLOAT_TO_INTEGER -> (x, _) -> toInteger(format, x, unsigned);
      case TO_NEXT_PE, TO_PREVIOUS_PE, BLOCK_FLOAT, EXTENDED_BLOCK_FLOAT, ZERO, IMMEDIATE ->
          throw new IllegalArgumentException(op + " is not a function of one lane");
    };
  }

  /** Returns the function that gives all ones where an operation sets its flag, and 0 elsewhere. */
  public static LaneOp flag(AluOp op, Precision precision, boolean unsigned) {
    int bits = precision.bits();
    FloatFormat format = FloatFormat.of(precision);
    // Sign-extended lanes compare as unsigned ones do once their top bits are flipped.
    long order = unsigned ? Long.MIN_VALUE : 0;
    return switch (op) {
      case ADD, SUB, INC, DEC ->
          unsigned ? noCarry(op) : notNegative(value(op, precision, false), bits);
      case PASSA,
          NOT,
          LOGICAL_NOT,
          AND,
          OR,
          XOR,
          SHIFT_LEFT,
          SHIFT_RIGHT,
          ROTATE_LEFT,
          ROTATE_RIGHT ->
          zeroResult(value(op, precision, unsigned), bits);
      case MAX -> (x, y) -> atLeast(x ^ order, y ^ order);
      case MIN -> (x, y) -> atLeast(y ^ order, x ^ order);
      case FLOAT_MAX -> (x, y) -> floatAtLeast(format, x, y);
      case FLOAT_MIN -> (x, y) -> floatAtLeast(format, y, x);
      case PACKBIT -> (_, y) -> ~y >> 63;
      case RSQRT, RELU, RELU0, LEAKY_HALF, LEAKY_EIGHTH, LEAKY_DOUBLE -> clearBit(bits - 1);
      case RELU1 -> clearBit(bits - 2);
      case RELU2 -> clearBit(bits - 3);
      case RELU3 -> clearBit(bits - 4);
      case FLOOR,
          FLOAT_TO_INTEGER,
          TO_NEXT_PE,
          TO_PREVIOUS_PE,
          BLOCK_FLOAT,
          EXTENDED_BLOCK_FLOAT,
          ZERO,
          IMMEDIATE ->
          (_, _) -> 0;
    };
  }

  // Choices are made with masks of all ones or zero: on real data a branch would be a coin toss.

  private static long select(long mask, long ifSet, long ifClear) {
    return ifClear ^ ((ifSet ^ ifClear) & mask);
  }

  private static long isZero(long x) {
    return ((x - 1) & ~x) >> 63;
  }

  /** Returns all ones if x is at least y, and 0 otherwise. */
  static long atLeast(long x, long y) {
    long difference = x - y;
    return ~(difference ^ ((x ^ y) & (difference ^ x))) >> 63;
  }

  private static LaneOp clearBit(int bit) {
    return (x, _) -> ((x >> bit) & 1) - 1;
  }

  private static LaneOp zeroResult(LaneOp op, int bits) {
    return (x, y) -> isZero(op.apply(x, y) << -bits);
  }

  private static LaneOp notNegative(LaneOp op, int bits) {
    return (x, y) -> ~(op.apply(x, y) << -bits) >> 63;
  }

  private static LaneOp noCarry(AluOp op) {
    return switch (op) {
      case ADD -> (x, y) -> atLeast(~x ^ Long.MIN_VALUE, y ^ Long.MIN_VALUE);
      case SUB -> (x, y) -> atLeast(x ^ Long.MIN_VALUE, y ^ Long.MIN_VALUE);
      case INC -> (x, _) -> ~isZero(~x);
      default -> (x, _) -> ~isZero(x);
    };
  }

  private static LaneOp choosing(LaneOp keepsX) {
    return (x, y) -> select(keepsX.apply(x, y), x, y);
  }

  private static LaneOp gated(LaneOp passes, FloatFormat format) {
    return (x, y) -> select(passes.apply(x, y), y, format.signBit());
  }

  /** Counts are taken modulo twice the width, and the upper half of them shift everything out. */
  private static long shiftRight(long x, int count, int bits, boolean unsigned) {
    long inRange = isZero(count & bits);
    return unsigned
        ? ((x & (-1L >>> -bits)) >>> (count & (bits - 1))) & inRange
        : x >> ((count & (bits - 1)) | ~inRange);
  }

  private static long rotateLeft(long x, int count, int bits) {
    return (x << (count & (bits - 1))) | ((x & (-1L >>> -bits)) >>> (-count & (bits - 1)));
  }

  private static long floatAtLeast(FloatFormat format, long x, long y) {
    return format.bits() == Long.SIZE
        ? atLeast(rank(format, x), rank(format, y))
        : ~(rank(format, x) - rank(format, y)) >> 63;
  }

  /** Orders floats by value, with all zeros equal and infinities told apart by their mantissas. */
  private static long rank(FloatFormat format, long x) {
    long magnitude = format.magnitude(x) & (-(long) format.exponent(x) >> 63);
    return (magnitude ^ (x >> 63)) - (x >> 63);
  }

  private static long rsqrt(FloatFormat format, long x) {
    int index = (int) (x >> (format.mantissaBits() - 4)) & 31;
    int exponent = format.bias() + format.bias() / 2 - ((format.exponent(x) + 1) >> 1);
    return format.pack(0, exponent, (long) RSQRT_MANTISSAS[index] << (format.mantissaBits() - 5));
  }

  private static long shrink(FloatFormat format, long y, int places) {
    int exponent = format.exponent(y);
    if (exponent == format.maxExponent()) {
      return y;
    }
    return exponent <= places ? format.signBit() : y - format.pack(0, places, 0);
  }

  private static long grow(FloatFormat format, long y) {
    return format.exponent(y) == format.maxExponent() ? y : y + format.pack(0, 1, 0);
  }

  private static long floor(FloatFormat format, long x) {
    int power = format.exponent(x) - format.bias();
    if (format.exponent(x) == 0 || power >= format.mantissaBits()) {
      return x;
    }
    long fraction = (1L << (format.mantissaBits() - power)) - 1;
    long belowOne = (x >> 63) & (format.signBit() | format.one());
    return select(power >> 31, belowOne, (x + ((x >> 63) & fraction)) & ~fraction);
  }

  /** Rounds towards zero and saturates. The unsigned form converts the magnitude. */
  private static long toInteger(FloatFormat format, long x, boolean unsigned) {
    int power = format.exponent(x) - format.bias();
    if (power >= format.bits() - (unsigned ? 0 : 1)) {
      return unsigned ? -1 : format.signBit() - 1 + format.sign(x);
    }
    long magnitude = (format.significand(x) << (63 - format.mantissaBits())) >>> (63 - power);
    long negative = unsigned ? 0 : x >> 63;
    return ((magnitude ^ negative) - negative) & ~(power >> 31);
  }
}
