package dev.lockstep.compiler.ir;

/** The meaning of each operation on the host. */
final class Ieee implements Arithmetic {
  @Override
  public long apply(Op op, Type to, Type from, long a, long b, long c) {
    return switch (op) {
      case SELECT -> a != 0 ? b : c;
      case BITCAST -> a;
      case ZERO_EXTEND -> a & 0xffff_ffffL;
      case CONVERT -> convert(to, from, a);
      default -> to.wrap(from.isFloat() ? real(op, from, a, b, c) : integer(op, from, a, b));
    };
  }

  private static long convert(Type to, Type from, long a) {
    if (!from.isFloat()) {
      // Through a double, a long would be rounded twice.
      return to == Type.F32
          ? to.encode((float) a)
          : to == Type.F64 ? to.encode((double) a) : to.wrap(a);
    }
    double x = from.decode(a);
    return to.isFloat() ? to.encode(x) : to == Type.I32 ? (int) x : (long) x;
  }

  /**
   * A double has over twice the bits of a float, so rounding to it first changes no sum, product,
   * quotient or root.
   */
  private static long real(Op op, Type type, long a, long b, long c) {
    double x = type.decode(a);
    double y = type.decode(b);
    double z = type.decode(c);
    long sign = 1L << (type.bits() - 1);
    return switch (op) {
      case ADD -> type.encode(x + y);
      case SUB -> type.encode(x - y);
      case MUL -> type.encode(x * y);
      case DIV -> type.encode(x / y);
      case SQRT -> type.encode(Math.sqrt(x));
      case RECIPROCAL -> type.encode(1 / x);
      case RSQRT -> type.encode(1 / Math.sqrt(x));
      case FMA, MAD ->
          type.encode(
              type == Type.F32 ? Math.fma((float) x, (float) y, (float) z) : Math.fma(x, y, z));
      case NEG -> a ^ sign;
      case ABS -> a & ~sign;
      case EQ -> x == y ? 1 : 0;
      case NE -> x != y ? 1 : 0;
      case LT -> x < y ? 1 : 0;
      case LE -> x <= y ? 1 : 0;
      default -> throw new IllegalArgumentException(op + " takes no floats");
    };
  }

  private static long integer(Op op, Type type, long a, long b) {
    long mask = -1L >>> -type.bits();
    int count = (int) b & (type.bits() - 1);
    return switch (op) {
      case ADD, OFFSET -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> b == 0 ? 0 : a / b;
      case REM -> b == 0 ? 0 : a % b;
      case UDIV -> b == 0 ? 0 : Long.divideUnsigned(a & mask, b & mask);
      case UREM -> b == 0 ? 0 : Long.remainderUnsigned(a & mask, b & mask);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case NOT -> a ^ 1;
      case SHL -> a << count;
      case SHR -> (a & mask) >>> count;
      case SAR -> a >> count;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case CLZ -> Long.numberOfLeadingZeros(a & mask) - (Long.SIZE - type.bits());
      case POPCOUNT -> Long.bitCount(a & mask);
      case EQ -> a == b ? 1 : 0;
      case NE -> a != b ? 1 : 0;
      case LT -> a < b ? 1 : 0;
      case LE -> a <= b ? 1 : 0;
      case ULT -> Long.compareUnsigned(a, b) < 0 ? 1 : 0;
      case ULE -> Long.compareUnsigned(a, b) <= 0 ? 1 : 0;
      default -> throw new IllegalArgumentException(op + " takes no integers");
    };
  }
}
