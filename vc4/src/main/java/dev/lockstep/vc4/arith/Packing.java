package dev.lockstep.vc4.arith;

import dev.lockstep.vc4.isa.AddOp;
import java.util.function.IntBinaryOperator;

/**
 * The conversions between a lane and a half or byte of a register, by the codes of the pack and
 * unpack fields. Packing has two stages: one narrows the value, and one puts it in its place.
 */
public final class Packing {
  private static final int SATURATE = 8;
  private static final int ALL_BYTES = 3;
  private static final int FIRST_BYTE = 4;
  private static final int BYTE = 0xff;
  private static final int EVERY_BYTE = 0x0101_0101;
  private static final int HALF_SIGN = 0x8000;
  private static final int HALF_EXPONENT = 0x7c00;
  private static final int HALF_SPARE_BITS = 13;
  private static final int HALF_REBIAS = (127 - 15) << Floats.FRACTION_BITS;

  private Packing() {}

  /** Widens a part of the first input to a float or an integer. */
  public static Operation unpack(int mode, boolean toFloat) {
    int shift = shift(mode);
    IntBinaryOperator result;
    if (mode == ALL_BYTES) {
      result = (x, _) -> (x >>> 24) * EVERY_BYTE;
    } else if (isHalf(mode)) {
      result = toFloat ? (x, _) -> fromHalf(x >>> shift) : (x, _) -> (short) (x >>> shift);
    } else if (toFloat) {
      result = (x, _) -> Floats.truncate(((x >>> shift) & BYTE) / (double) BYTE);
    } else {
      result = (x, _) -> (x >>> shift) & BYTE;
    }
    return new Operation("unpack " + mode + " " + toFloat, result);
  }

  /** Narrows a result for file A. Only halves are floats: a byte is cut from a float's bits. */
  public static Operation narrow(int mode, boolean isFloat) {
    if (isFloat && isHalf(mode)) {
      return new Operation("half", (x, _) -> toHalf(x));
    }
    return mode > SATURATE
        ? new Operation("saturate " + isHalf(mode), (x, _) -> saturate(mode, x))
        : Operation.MOVE;
  }

  /**
   * Adds or subtracts, and narrows. Every mode reacts to a signed overflow, with the limit that the
   * carry flag picks: for a subtraction that is the wrong end. A saturating mode combines this
   * limit with that of the wrapped result, which can leave zero.
   */
  public static Operation narrowSum(int mode, AddOp op) {
    boolean adds = op == AddOp.ADD;
    return new Operation(
        "pack " + mode + " " + op,
        (x, y) -> {
          long exact = adds ? (long) x + y : (long) x - y;
          int wrapped = (int) exact;
          int narrowed = mode > SATURATE ? saturate(mode, wrapped) : wrapped;
          if (exact == wrapped) {
            return narrowed;
          }
          int limit = saturate(mode, (x < 0) == adds ? Integer.MIN_VALUE : Integer.MAX_VALUE);
          return narrowed == wrapped ? limit : limit & narrowed;
        });
  }

  /** Turns the MUL unit's float from 0 to 1 into a byte. */
  public static Operation colour() {
    return new Operation(
        "colour", (x, _) -> Math.clamp(Math.round(Floats.value(x) * BYTE), 0, BYTE));
  }

  /** Puts a narrowed first input in its place within the second. */
  public static Operation insert(int mode) {
    int part = mode % SATURATE;
    if (part == 0) {
      return Operation.MOVE;
    }
    if (part == ALL_BYTES) {
      return new Operation("replicate", (x, _) -> (x & BYTE) * EVERY_BYTE);
    }
    int shift = shift(part);
    int mask = (isHalf(part) ? 0xffff : BYTE) << shift;
    return new Operation("insert " + part, (x, old) -> ((x << shift) & mask) | (old & ~mask));
  }

  /** Tells whether the MUL unit has a mode of this code. */
  public static boolean isColour(int mode) {
    return mode >= ALL_BYTES && mode < SATURATE;
  }

  private static boolean isHalf(int mode) {
    return mode % SATURATE == 1 || mode % SATURATE == 2;
  }

  private static int shift(int part) {
    return isHalf(part) ? (part - 1) * Short.SIZE : (part - FIRST_BYTE) * Byte.SIZE;
  }

  private static int saturate(int mode, int x) {
    if (isHalf(mode)) {
      return Math.clamp(x, Short.MIN_VALUE, Short.MAX_VALUE);
    }
    return mode == SATURATE ? x : Math.clamp(x, 0, BYTE);
  }

  /** The smallest and largest exponents stay so, and a denormal therefore stays one. */
  private static int fromHalf(int half) {
    int exponent = half & HALF_EXPONENT;
    int rest = (half & (HALF_SIGN - 1)) << HALF_SPARE_BITS;
    int magnitude =
        exponent == 0
            ? rest
            : exponent == HALF_EXPONENT ? rest | Floats.EXPONENT : rest + HALF_REBIAS;
    return ((half & HALF_SIGN) << Short.SIZE) | magnitude;
  }

  /** Unlike arithmetic, this rounds to nearest. */
  private static int toHalf(int x) {
    int half = Float.floatToFloat16((float) Floats.value(x));
    return (half & HALF_EXPONENT) == 0 ? 0 : half;
  }
}
