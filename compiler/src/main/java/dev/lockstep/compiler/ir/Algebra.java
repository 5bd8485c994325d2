package dev.lockstep.compiler.ir;

import org.jspecify.annotations.Nullable;

/**
 * Rewrites that hold for every input. None changes float arithmetic, which belongs to the target.
 * Constants move to the right and outwards, so that {@code a[i + 1]} shares its work with {@code
 * a[i]}.
 */
final class Algebra {
  private final Builder out;

  Algebra(Builder out) {
    this.out = out;
  }

  /** Returns a simpler value for an operation, or null if there is none. */
  @Nullable Value simplify(Op op, Type type, Value[] operands) {
    Value a = operands[0];
    Value b = operands[operands.length - 1];
    if (op == Op.SELECT) {
      return select(a, operands[1], b);
    }
    if (op.kind() == Op.Kind.CONVERSION) {
      return conversion(op, type, a);
    }
    if (a.type() == Type.BOOL) {
      return op == Op.NOT ? not(a) : logic(op, a, b);
    }
    if (a.type().isFloat() || op.arity() == 1) {
      return (op == Op.NEG && a.op() == Op.NEG) ? a.operand(0) : null;
    }
    if (type == Type.BOOL) {
      return comparison(op, a, b);
    }
    if (op == Op.OFFSET) {
      return a.op() == Op.OFFSET
          ? out.apply(op, a.operand(0), out.apply(Op.ADD, a.operand(1), b))
          : b.is(0) ? a : null;
    }
    return b.isConstant() ? withConstant(op, a, b.bits()) : integer(op, a, b);
  }

  private @Nullable Value select(Value condition, Value then, Value otherwise) {
    if (condition.isConstant() || then == otherwise) {
      return condition.is(1) ? then : otherwise;
    }
    if (condition.op() == Op.NOT) {
      return out.select(condition.operand(0), otherwise, then);
    }
    if (then.op() == Op.SELECT && then.operand(0) == condition) {
      return out.select(condition, then.operand(1), otherwise);
    }
    if (otherwise.op() == Op.SELECT && otherwise.operand(0) == condition) {
      return out.select(condition, then, otherwise.operand(2));
    }
    if (then.type() == Type.BOOL) {
      return choice(condition, then, otherwise);
    }
    if (then.type().isInteger()
        && (condition.op() == Op.LT || condition.op() == Op.LE)
        && condition.inputs().contains(then)
        && condition.inputs().contains(otherwise)) {
      return out.apply(condition.operand(0) == then ? Op.MIN : Op.MAX, then, otherwise);
    }
    return null;
  }

  /** A selection between truth values always becomes logic. */
  private Value choice(Value condition, Value then, Value otherwise) {
    if (then.is(1) || then == condition) {
      return out.apply(Op.OR, condition, otherwise);
    }
    if (otherwise.is(1)) {
      return out.apply(Op.OR, out.apply(Op.NOT, condition), then);
    }
    return out.apply(
        Op.OR,
        out.apply(Op.AND, condition, then),
        out.apply(Op.AND, out.apply(Op.NOT, condition), otherwise));
  }

  private static @Nullable Value not(Value a) {
    return a.op() == Op.NOT ? a.operand(0) : null;
  }

  private @Nullable Value logic(Op op, Value a, Value b) {
    if (op == Op.XOR) {
      return b.isConstant() ? (b.is(0) ? a : out.apply(Op.NOT, a)) : null;
    }
    boolean absorbing = op == Op.OR;
    if (b.isConstant() || a == b) {
      return b.is(absorbing ? 1 : 0) ? b : a;
    }
    if (b.op() == op && b.inputs().contains(a)) {
      return b;
    }
    return (not(a) == b || not(b) == a) ? out.truth(absorbing) : null;
  }

  private @Nullable Value conversion(Op op, Type to, Value a) {
    if (a.type() == to) {
      return a;
    }
    if (isChoiceOfConstants(a)) {
      return out.select(
          a.operand(0), out.make(op, to, a.operand(1)), out.make(op, to, a.operand(2)));
    }
    if (op == Op.ZERO_EXTEND) {
      return a.range().low() >= 0 ? out.convert(to, a) : null;
    }
    if (op == Op.BITCAST) {
      return a.op() == Op.BITCAST ? a.operand(0) : null;
    }
    boolean widened =
        a.op() == Op.CONVERT && a.type() == Type.F64 && a.operand(0).type() == Type.F32;
    boolean undone = a.op() == Op.ZERO_EXTEND && to == Type.I32;
    return (a.isSignExtension() || widened || undone) ? out.convert(to, a.operand(0)) : null;
  }

  private static boolean isChoiceOfConstants(Value value) {
    return value.op() == Op.SELECT
        && value.operand(1).isConstant()
        && value.operand(2).isConstant();
  }

  private @Nullable Value comparison(Op op, Value a, Value b) {
    if (a == b) {
      return out.truth(op == Op.EQ || op == Op.LE || op == Op.ULE);
    }
    Boolean decided = Comparisons.decide(op, a.range(), b.range());
    if (decided != null) {
      return out.truth(decided);
    }
    if (b.isConstant() && isChoiceOfConstants(a)) {
      return out.select(
          a.operand(0), out.apply(op, a.operand(1), b), out.apply(op, a.operand(2), b));
    }
    if (a.isConstant() && isChoiceOfConstants(b)) {
      return out.select(
          b.operand(0), out.apply(op, a, b.operand(1)), out.apply(op, a, b.operand(2)));
    }
    boolean natural = a.range().low() >= 0 && b.range().low() >= 0;
    return (natural && (op == Op.ULT || op == Op.ULE))
        ? out.apply(op == Op.ULT ? Op.LT : Op.LE, a, b)
        : null;
  }

  private @Nullable Value integer(Op op, Value a, Value b) {
    if (a == b && (op == Op.SUB || op == Op.XOR)) {
      return out.constant(a.type(), 0);
    }
    if ((op == Op.ADD || op == Op.SUB) && a.isWithConstant(Op.ADD)) {
      return out.apply(Op.ADD, out.apply(op, a.operand(0), b), a.operand(1));
    }
    if ((op == Op.ADD || op == Op.SUB) && b.isWithConstant(Op.ADD)) {
      return out.apply(op, out.apply(op, a, b.operand(0)), b.operand(1));
    }
    if (op == Op.SUB && a.op() == Op.OFFSET && a.operand(0) == b) {
      return a.operand(1);
    }
    if ((op == Op.AND || op == Op.OR) && isFlag(a) && isFlag(b) && a.operand(1) == b.operand(1)) {
      return out.select(out.apply(op, a.operand(0), b.operand(0)), a.operand(1), a.operand(2));
    }
    boolean natural = a.range().low() >= 0 && b.range().low() >= 0;
    return (natural && (op == Op.UDIV || op == Op.UREM))
        ? out.apply(op == Op.UDIV ? Op.DIV : Op.REM, a, b)
        : null;
  }

  /** Tells whether a value is a condition as C gives it. */
  private static boolean isFlag(Value value) {
    return isChoiceOfConstants(value) && value.operand(2).is(0);
  }

  private @Nullable Value withConstant(Op op, Value a, long k) {
    if (isChoiceOfConstants(a)) {
      return out.select(
          a.operand(0), out.apply(op, a.operand(1), k), out.apply(op, a.operand(2), k));
    }
    if (op.isCommutative() && a.isWithConstant(op)) {
      return out.apply(op, a.operand(0), out.apply(op, a.operand(1), k));
    }
    Range range = a.range();
    int count = (int) k & (a.type().bits() - 1);
    return switch (op) {
      case ADD, OR, XOR -> k == 0 ? a : null;
      case SUB -> out.apply(Op.ADD, a, -k);
      case SHL -> out.apply(Op.MUL, a, 1L << count);
      case MUL -> k == 1 ? a : a.isWithConstant(Op.ADD) ? distributed(a, k) : null;
      case AND -> (k == -1 || (range.isWithin(0, k) && (k & (k + 1)) == 0)) ? a : null;
      case SHR, SAR -> count == 0 ? a : unscaled(op, a, count);
      case MIN -> range.high() <= k ? a : null;
      case MAX -> range.low() >= k ? a : null;
      default -> {
        if ((op == Op.REM || op == Op.UREM) && k > 0 && range.isWithin(0, k - 1)) {
          yield a;
        }
        yield (k > 0 && Long.bitCount(k) == 1) ? byPowerOfTwo(op, a, k) : null;
      }
    };
  }

  private Value distributed(Value sum, long factor) {
    return out.apply(
        Op.ADD, out.apply(Op.MUL, sum.operand(0), factor), sum.operand(1).bits() * factor);
  }

  /** Undoes a shift to the left that lost no bit. */
  private static @Nullable Value unscaled(Op op, Value a, int count) {
    Range any = Range.of(a.type());
    boolean undone =
        a.op() == Op.MUL
            && a.operand(1).is(1L << count)
            && a.operand(0)
                .range()
                .isWithin(op == Op.SAR ? any.low() >> count : 0, any.high() >> count);
    return undone ? a.operand(0) : null;
  }

  private Value byPowerOfTwo(Op op, Value a, long divisor) {
    int count = Long.numberOfTrailingZeros(divisor);
    boolean quotient = op == Op.DIV || op == Op.UDIV;
    if (op == Op.UDIV || op == Op.UREM || a.range().low() >= 0) {
      return quotient ? out.apply(Op.SHR, a, count) : out.apply(Op.AND, a, divisor - 1);
    }
    Value raised = out.apply(Op.ADD, a, out.apply(Op.AND, out.apply(Op.SAR, a, -1), divisor - 1));
    return quotient
        ? out.apply(Op.SAR, raised, count)
        : out.apply(Op.SUB, a, out.apply(Op.AND, raised, -divisor));
  }
}
