package dev.lockstep.imagine.arith;

import dev.lockstep.imagine.isa.Opcode;
import java.util.function.IntBinaryOperator;

/** What the arithmetic operations do to the word of one cluster. */
public final class Lanes {
  private Lanes() {}

  static float real(int bits) {
    return Float.intBitsToFloat(bits);
  }

  static int bits(float real) {
    return Float.floatToRawIntBits(real);
  }

  public static int truth(boolean holds) {
    return holds ? 1 : 0;
  }

  /** Applies an operation to each pair of signed halves. */
  static int halves(int a, int b, IntBinaryOperator part) {
    return (part.applyAsInt((short) a, (short) b) & 0xffff)
        | (part.applyAsInt(a >> Short.SIZE, b >> Short.SIZE) << Short.SIZE);
  }

  /** Applies an operation to each pair of unsigned bytes. */
  static int bytes(int a, int b, IntBinaryOperator part) {
    int word = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      word |= (part.applyAsInt((a >>> shift) & 0xff, (b >>> shift) & 0xff) & 0xff) << shift;
    }
    return word;
  }

  static int shuffle(int a, int b) {
    return bytes(0, b, (_, pick) -> pick < Integer.BYTES ? a >>> (pick * Byte.SIZE) : 0);
  }

  /** Gives the result of an operation that is too rare to have a loop of its own. */
  static int rare(Opcode opcode, int a, int b) {
    return switch (opcode) {
      case CLZ -> Integer.numberOfLeadingZeros(a);
      case POPCOUNT -> Integer.bitCount(a);
      case SHUFFLE -> shuffle(a, b);
      case IADDS -> Math.clamp((long) a + b, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case ISUBS -> Math.clamp((long) a - b, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case IABD -> (int) Math.abs((long) a - b);
      case IADD16 -> halves(a, b, Integer::sum);
      case ISUB16 -> halves(a, b, (x, y) -> x - y);
      case IADDS16 ->
          halves(a, b, (x, y) -> Math.clamp((long) x + y, Short.MIN_VALUE, Short.MAX_VALUE));
      case ISUBS16 ->
          halves(a, b, (x, y) -> Math.clamp((long) x - y, Short.MIN_VALUE, Short.MAX_VALUE));
      case IABD16 -> halves(a, b, (x, y) -> Math.abs(x - y));
      case ILT16 -> halves(a, b, (x, y) -> -truth(x < y));
      case UADD8 -> bytes(a, b, Integer::sum);
      case USUB8 -> bytes(a, b, (x, y) -> x - y);
      case UADDS8 -> bytes(a, b, (x, y) -> Math.min(x + y, 0xff));
      case USUBS8 -> bytes(a, b, (x, y) -> Math.max(x - y, 0));
      case UABD8 -> bytes(a, b, (x, y) -> Math.abs(x - y));
      case ULT8 -> bytes(a, b, (x, y) -> -truth(x < y));
      case IMUL16 -> halves(a, b, (x, y) -> x * y);
      case IDIV -> b == 0 ? 0 : a / b;
      case UDIV -> b == 0 ? 0 : Integer.divideUnsigned(a, b);
      default -> throw new IllegalArgumentException(opcode + " has its own loop");
    };
  }

  /** Gives the word at output 1. */
  static int second(Opcode opcode, int a, int b) {
    return switch (opcode) {
      case IMUL -> (int) (((long) a * b) >> Integer.SIZE);
      case UMUL -> (int) ((Integer.toUnsignedLong(a) * Integer.toUnsignedLong(b)) >> Integer.SIZE);
      case IMUL16 -> halves(a, b, (x, y) -> (x * y) >> Short.SIZE);
      case IDIV -> b == 0 ? 0 : a % b;
      case UDIV -> b == 0 ? 0 : Integer.remainderUnsigned(a, b);
      default -> throw new IllegalArgumentException(opcode + " has one result");
    };
  }
}
