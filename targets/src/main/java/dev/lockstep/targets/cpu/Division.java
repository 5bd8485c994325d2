package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.compiler.pass.Shapes;

/**
 * Vector units do not divide integers, but a double holds the quotient of two 32-bit ones well
 * enough to cut.
 */
final class Division extends Rewriter {
  private final Shapes shapes;

  Division(Kernel kernel) {
    super(kernel, Arithmetic.IEEE);
    shapes = new Shapes(kernel, 0);
  }

  @Override
  protected Value operation(Value old) {
    if ((old.op() != Op.DIV && old.op() != Op.REM)
        || old.type() != Type.I32
        || shapes.isUniform(old)) {
      return super.operation(old);
    }
    Value a = get(old.operand(0));
    Value b = get(old.operand(1));
    Value quotient =
        out.convert(
            Type.I32, out.apply(Op.DIV, out.convert(Type.F64, a), out.convert(Type.F64, b)));
    Value zero = out.constant(Type.I32, 0);
    quotient = out.select(out.apply(Op.EQ, b, -1), out.apply(Op.SUB, zero, a), quotient);
    return out.select(
        out.apply(Op.EQ, b, 0),
        zero,
        old.op() == Op.DIV ? quotient : out.apply(Op.SUB, a, out.apply(Op.MUL, quotient, b)));
  }
}
