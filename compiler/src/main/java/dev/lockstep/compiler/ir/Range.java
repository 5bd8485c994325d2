package dev.lockstep.compiler.ir;

import org.jspecify.annotations.Nullable;

/**
 * What is known of an integer: bounds on it as a signed number, and how many of its low bits are 0.
 * Each value gets one from its operands as it is made.
 */
public record Range(long low, long high, int zeros) {
  private static final Range ANY_INT = new Range(Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
  private static final Range ANY_LONG = new Range(Long.MIN_VALUE, Long.MAX_VALUE, 0);

  public static Range of(Type type) {
    return type.bits() == Long.SIZE ? ANY_LONG : ANY_INT;
  }

  public static Range of(Cell cell) {
    long top = 1L << (cell.bytes() * Byte.SIZE - 1);
    return !cell.isNarrow()
        ? of(cell.type())
        : cell.isUnsigned() ? between(0, 2 * top - 1) : between(-top, top - 1);
  }

  public static Range between(long low, long high) {
    return new Range(low, high, 0);
  }

  static Range exactly(long value) {
    return new Range(value, value, Long.numberOfTrailingZeros(value));
  }

  public boolean isWithin(long least, long most) {
    return low >= least && high <= most;
  }

  public boolean isWithin(Range other) {
    return isWithin(other.low, other.high);
  }

  public boolean fitsInt() {
    return isWithin(ANY_INT);
  }

  public Range union(Range other) {
    return new Range(
        Math.min(low, other.low), Math.max(high, other.high), Math.min(zeros, other.zeros));
  }

  /** Returns what both say, or this if they contradict each other, as they may in dead code. */
  public Range intersection(Range other) {
    Range both =
        new Range(
            Math.max(low, other.low), Math.min(high, other.high), Math.max(zeros, other.zeros));
    return both.low <= both.high ? both : this;
  }

  /** Returns the range of an operation that gives an integer. */
  static Range of(Op op, Type type, Value[] operands) {
    Range a = operands[0].range();
    Range b = operands[operands.length - 1].range();
    Range any = of(type);
    boolean natural = a.low >= 0 && b.low >= 0;
    return switch (op) {
      case ADD, SUB, MUL -> {
        Range exact = a.exact(op, b);
        int zeros =
            op == Op.MUL ? Math.min(Long.SIZE, a.zeros + b.zeros) : Math.min(a.zeros, b.zeros);
        yield (exact != null && exact.isWithin(any) ? exact : any).withZeros(zeros);
      }
      case DIV, UDIV -> natural ? between(0, a.high / Math.max(1, b.low)) : any;
      case REM -> b.low > 0 ? between(a.low < 0 ? 1 - b.high : 0, b.high - 1) : any;
      case UREM -> b.low > 0 ? between(0, b.high - 1) : any;
      case AND -> and(a, b, any).withZeros(Math.max(a.zeros, b.zeros));
      case OR, XOR ->
          (natural
                  ? between(
                      0, Long.MAX_VALUE >> (Long.numberOfLeadingZeros(a.high | b.high | 1) - 1))
                  : any)
              .withZeros(Math.min(a.zeros, b.zeros));
      case SHR, SAR -> shiftedRight(op, type, a, b);
      case MIN -> new Range(Math.min(a.low, b.low), Math.min(a.high, b.high), a.union(b).zeros);
      case MAX -> new Range(Math.max(a.low, b.low), Math.max(a.high, b.high), a.union(b).zeros);
      case CLZ, POPCOUNT -> between(0, type.bits());
      case SELECT -> operands[1].range().union(b);
      case CONVERT ->
          operands[0].type().isFloat() ? any : (a.isWithin(any) ? a : any.withZeros(a.zeros));
      case ZERO_EXTEND -> new Range(0, 0xffff_ffffL, a.zeros);
      default -> any;
    };
  }

  /**
   * Returns the bounds of a sum, difference or product of unbounded integers, if longs hold them.
   */
  public @Nullable Range exact(Op op, Range b) {
    long[] corners = {low, b.low, low, b.high, high, b.low, high, b.high};
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int i = 0; i < corners.length; i += 2) {
      double x = (double) corners[i];
      double y = (double) corners[i + 1];
      if (Math.abs(op == Op.MUL ? x * y : Math.abs(x) + Math.abs(y)) > 0x1p62) {
        return null;
      }
      long corner = Arithmetic.IEEE.apply(op, Type.I64, Type.I64, corners[i], corners[i + 1], 0);
      least = Math.min(least, corner);
      most = Math.max(most, corner);
    }
    return between(least, most);
  }

  private Range withZeros(int count) {
    return count == zeros ? this : new Range(low, high, count);
  }

  private static Range and(Range a, Range b, Range any) {
    long most = Math.min(a.low < 0 ? any.high : a.high, b.low < 0 ? any.high : b.high);
    return (a.low < 0 && b.low < 0) ? any : between(0, most);
  }

  private static Range shiftedRight(Op op, Type type, Range a, Range count) {
    if (count.low != count.high) {
      return a.low >= 0 ? between(0, a.high) : of(type);
    }
    int by = (int) count.low & (type.bits() - 1);
    if (op == Op.SAR || a.low >= 0 || by == 0) {
      return between(a.low >> by, a.high >> by);
    }
    return between(0, of(type).high >> (by - 1));
  }
}
