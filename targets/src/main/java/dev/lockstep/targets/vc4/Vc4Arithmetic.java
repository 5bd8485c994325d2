package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.pass.Expansion;
import dev.lockstep.vc4.arith.Floats;
import dev.lockstep.vc4.arith.Operation;
import java.util.EnumSet;

/**
 * What compiled code gives on a QPU: the emulator's own lane functions, and the recipes that are
 * built from them. Integers are as everywhere.
 */
final class Vc4Arithmetic implements Arithmetic {
  static final Vc4Arithmetic INSTANCE = new Vc4Arithmetic();

  /** The hardware's estimates are good to about 1e-4, although the emulator's are exact. */
  private static final int SFU_BITS = 13;

  static final Expansion EXPANSION =
      new Expansion(
          EnumSet.of(Op.DIV, Op.SQRT, Op.FMA, Op.MAD),
          EnumSet.of(Op.DIV, Op.UDIV, Op.REM, Op.UREM, Op.POPCOUNT),
          SFU_BITS,
          true);

  private static final Operation RECIPROCAL = Operation.special(0);
  private static final Operation RSQRT = Operation.special(1);

  private Vc4Arithmetic() {}

  @Override
  public long apply(Op op, Type to, Type from, long a, long b, long c) {
    if (op == Op.CONVERT && to == Type.F32 && from.isInteger()) {
      long dropped = (1L << Math.max(0, 40 - Long.numberOfLeadingZeros(Math.abs(a)))) - 1;
      return IEEE.apply(op, to, from, Long.signum(a) * (Math.abs(a) & ~dropped), 0, 0);
    }
    if (from != Type.F32) {
      return IEEE.apply(op, to, from, a, b, c);
    }
    int x = (int) a;
    int y = (int) b;
    return switch (op) {
      case ADD -> Floats.add(x, y);
      case SUB -> Floats.subtract(x, y);
      case MUL -> Floats.multiply(x, y);
      case RECIPROCAL -> RECIPROCAL.result().applyAsInt(x, x);
      case RSQRT -> RSQRT.result().applyAsInt(x, x);
      case DIV, SQRT, FMA, MAD -> EXPANSION.evaluate(this, op, a, b, c);
      case LT -> Floats.greater(y, x) ? 1 : 0;
      case LE -> Floats.greater(x, y) ? 0 : 1;
      case EQ, NE -> (Floats.greater(x, y) || Floats.greater(y, x)) == (op == Op.NE) ? 1 : 0;
      case CONVERT -> to == Type.I32 ? Floats.toInteger(x) : IEEE.apply(op, to, from, a, b, c);
      default -> IEEE.apply(op, to, from, a, b, c);
    };
  }
}
