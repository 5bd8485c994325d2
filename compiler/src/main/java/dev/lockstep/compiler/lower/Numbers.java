package dev.lockstep.compiler.lower;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Operator;

/**
 * C's conversions and operators on single numbers. A narrow integer is always held extended to 32
 * bits.
 */
record Numbers(Builder out) {
  /** Returns whether a number or a pointer is not zero. */
  Value isTrue(Value value) {
    return out.apply(Op.NE, value, 0);
  }

  /** Returns a condition as C has it: 1 or 0 in a scalar, and -1 or 0 in a vector. */
  Value flag(Value condition, CType type) {
    Type held = type.cell().type();
    return out.select(
        condition, out.constant(held, type.lanes() == 1 ? 1 : -1), out.constant(held, 0));
  }

  Value convert(Value value, Basic from, Basic to) {
    Type held = to.cell().type();
    if (to == Basic.BOOL) {
      return flag(isTrue(value), to);
    }
    if (from.isFloat()) {
      return (to == Basic.UINT || to == Basic.ULONG)
          ? toUnsigned(value, held)
          : out.wrap(to.cell(), out.convert(held, value));
    }
    if (to.isFloat()) {
      return (from.isUnsigned() && value.range().low() < 0)
          ? fromUnsigned(value, held)
          : out.convert(held, value);
    }
    return (from.isUnsigned() && value.type() == Type.I32 && held == Type.I64)
        ? out.make(Op.ZERO_EXTEND, held, value)
        : out.wrap(to.cell(), out.convert(held, value));
  }

  private Value toUnsigned(Value value, Type to) {
    Value half = out.number(value.type(), Math.scalb(1.0, to.bits() - 1));
    Value isHigh = out.apply(Op.LE, half, value);
    Value low = out.convert(to, out.select(isHigh, out.apply(Op.SUB, value, half), value));
    return out.select(isHigh, out.apply(Op.XOR, low, 1L << (to.bits() - 1)), low);
  }

  private Value fromUnsigned(Value value, Type to) {
    Value isHigh = out.apply(Op.LT, value, 0);
    Value plain = out.convert(to, value);
    if (value.type() == Type.I32 && to == Type.F64) {
      return out.select(isHigh, out.apply(Op.ADD, plain, out.number(to, 0x1p32)), plain);
    }
    // The bit that halving drops is kept as a sticky one, so the number is rounded once.
    Value half =
        out.convert(to, out.apply(Op.OR, out.apply(Op.SHR, value, 1), out.apply(Op.AND, value, 1)));
    return out.select(isHigh, out.apply(Op.ADD, half, half), plain);
  }

  /** Applies an operator to two numbers of a type. A comparison gives a truth value. */
  Value apply(Operator operator, Basic type, Value left, Value right) {
    Op op = operator.op(type.isUnsigned());
    if (operator.isLogical()) {
      return out.apply(op, isTrue(left), isTrue(right));
    }
    if (operator.compares()) {
      return operator.swaps() ? out.apply(op, right, left) : out.apply(op, left, right);
    }
    boolean narrowShift = operator.shifts() && type.cell().isNarrow();
    return out.wrap(
        type.cell(),
        out.apply(
            op,
            left,
            narrowShift ? out.apply(Op.AND, right, (long) type.bytes() * Byte.SIZE - 1) : right));
  }
}
