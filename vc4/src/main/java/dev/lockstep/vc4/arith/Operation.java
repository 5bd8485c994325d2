package dev.lockstep.vc4.arith;

import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.MulOp;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an operation does to one lane. One with a single input ignores the second.
 *
 * @param name tells it from every other operation
 * @param carry gives the C flag as 0 or 1, or is null if the operation always clears it
 */
public record Operation(String name, IntBinaryOperator result, @Nullable IntBinaryOperator carry) {
  public static final Operation MOVE = new Operation("mov", (x, _) -> x);

  private static final int LOW_24 = 0xff_ffff;
  private static final int BYTE = 0xff;

  Operation(String name, IntBinaryOperator result) {
    this(name, result, null);
  }

  public static Operation of(AddOp op) {
    String name = op.mnemonic();
    return switch (op) {
      case NOP -> MOVE;
      case FADD -> carryIfPositive(name, Floats::add);
      case FSUB -> carryIfPositive(name, Floats::subtract);
      case FMIN -> new Operation(name, (x, y) -> Floats.greater(x, y) ? y : x, Operation::fgreater);
      case FMAX -> new Operation(name, (x, y) -> Floats.greater(x, y) ? x : y, Operation::fgreater);
      case FMINABS ->
          new Operation(name, (x, y) -> Math.min(Floats.abs(x), Floats.abs(y)), Operation::larger);
      case FMAXABS ->
          new Operation(name, (x, y) -> Math.max(Floats.abs(x), Floats.abs(y)), Operation::larger);
      case FTOI -> new Operation(name, (x, _) -> Floats.toInteger(x));
      case ITOF -> carryIfPositive(name, (x, _) -> Floats.truncate(x));
      case ADD -> new Operation(name, (x, y) -> x + y, (x, y) -> borrow(x + y, x));
      case SUB -> new Operation(name, (x, y) -> x - y, Operation::borrow);
      case SHR -> new Operation(name, (x, y) -> x >>> y, Operation::lastBitShiftedRight);
      case ASR -> new Operation(name, (x, y) -> x >> y, Operation::lastBitShiftedRight);
      case ROR -> new Operation(name, Integer::rotateRight);
      case SHL -> new Operation(name, (x, y) -> x << y, Operation::lastBitShiftedLeft);
      case MIN -> new Operation(name, Math::min, Operation::greater);
      case MAX -> new Operation(name, Math::max, Operation::greater);
      case AND -> new Operation(name, (x, y) -> x & y);
      case OR -> new Operation(name, (x, y) -> x | y);
      case XOR -> new Operation(name, (x, y) -> x ^ y);
      case NOT -> new Operation(name, (x, _) -> ~x);
      case CLZ -> new Operation(name, (x, _) -> Integer.numberOfLeadingZeros(x));
      case V8ADDS -> of(MulOp.V8ADDS);
      case V8SUBS -> of(MulOp.V8SUBS);
    };
  }

  public static Operation of(MulOp op) {
    String name = op.mnemonic();
    return switch (op) {
      case NOP -> MOVE;
      case FMUL -> new Operation(name, Floats::multiply);
      case MUL24 ->
          new Operation(
              name, (x, y) -> (int) multiply24(x, y), (x, y) -> multiply24(x, y) > LOW_24 ? 1 : 0);
      case V8MULD -> bytewise(name, (x, y) -> (x * y + BYTE / 2) / BYTE);
      case V8MIN -> bytewise(name, Math::min);
      case V8MAX -> bytewise(name, Math::max);
      case V8ADDS -> bytewise(name, (x, y) -> Math.min(x + y, BYTE));
      case V8SUBS -> bytewise(name, (x, y) -> Math.max(x - y, 0));
    };
  }

  /** Returns the SFU's function of that number. These are exact, and the hardware's are not. */
  public static Operation special(int function) {
    return switch (function) {
      case 0 -> new Operation("recip", (x, _) -> Floats.truncate(1 / Floats.value(x)));
      case 1 -> new Operation("rsqrt", (x, _) -> Floats.truncate(1 / Math.sqrt(magnitude(x))));
      case 2 ->
          new Operation("exp2", (x, _) -> Floats.truncate(StrictMath.pow(2, Floats.value(x))));
      default -> new Operation("log2", (x, _) -> Floats.truncate(Floats.log2(magnitude(x))));
    };
  }

  private static double magnitude(int x) {
    return Floats.value(Floats.abs(x));
  }

  private static Operation carryIfPositive(String name, IntBinaryOperator result) {
    return new Operation(name, result, (x, y) -> greater(result.applyAsInt(x, y), 0));
  }

  private static Operation bytewise(String name, IntBinaryOperator onBytes) {
    return new Operation(
        name,
        (x, y) -> {
          int result = 0;
          for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            result |= onBytes.applyAsInt((x >>> shift) & BYTE, (y >>> shift) & BYTE) << shift;
          }
          return result;
        });
  }

  private static long multiply24(int x, int y) {
    return (long) (x & LOW_24) * (y & LOW_24);
  }

  private static int borrow(int x, int y) {
    return (int) ((Integer.toUnsignedLong(x) - Integer.toUnsignedLong(y)) >>> 63);
  }

  private static int greater(int x, int y) {
    return (int) (((long) y - x) >>> 63);
  }

  private static int fgreater(int x, int y) {
    return Floats.greater(x, y) ? 1 : 0;
  }

  private static int larger(int x, int y) {
    return greater(Floats.abs(x), Floats.abs(y));
  }

  private static int lastBitShiftedRight(int x, int count) {
    return (x << 1 >>> count) & 1;
  }

  private static int lastBitShiftedLeft(int x, int count) {
    return (int) (Integer.toUnsignedLong(x) << (count & 31) >>> Integer.SIZE) & 1;
  }
}
