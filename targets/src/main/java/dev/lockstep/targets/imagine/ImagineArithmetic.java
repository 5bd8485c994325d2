package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.pass.Expansion;
import java.util.Set;

/** IEEE 754 floats with rounding to nearest, and no fused product. */
final class ImagineArithmetic implements Arithmetic {
  static final Arithmetic INSTANCE = new ImagineArithmetic();

  static final Expansion EXPANSION = new Expansion(Set.of(Op.FMA, Op.MAD), Set.of(), 0, false);

  private ImagineArithmetic() {}

  @Override
  public long apply(Op op, Type to, Type from, long a, long b, long c) {
    if (op == Op.MAD) {
      return IEEE.apply(Op.ADD, to, from, IEEE.apply(Op.MUL, to, from, a, b, b), c, c);
    }
    return (op == Op.FMA && to == Type.F32)
        ? EXPANSION.evaluate(this, op, a, b, c)
        : IEEE.apply(op, to, from, a, b, c);
  }
}
