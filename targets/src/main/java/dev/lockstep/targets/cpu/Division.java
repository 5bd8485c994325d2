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
    if (!ScalarOps.isDivision(old) || old.type() != Type.I32 || shapes.isUniform(old)) {
      return super.operation(old);
    }
    boolean signed = old.op() == Op.DIV || old.op() == Op.REM;
    Value a = get(old.operand(0));
    Value b = get(old.operand(1));
    Value zero = out.constant(Type.I32, 0);
    Value quotient = out.convert(Type.I32, out.apply(Op.DIV, real(a, signed), real(b, signed)));
    // Only with this divisor can the quotient be too large for a signed integer.
    quotient =
        out.select(
            out.apply(Op.EQ, b, signed ? -1 : 1),
            signed ? out.apply(Op.SUB, zero, a) : a,
            quotient);
    boolean wantsQuotient = old.op() == Op.DIV || old.op() == Op.UDIV;
    return out.select(
        out.apply(Op.EQ, b, 0),
        zero,
        wantsQuotient ? quotient : out.apply(Op.SUB, a, out.apply(Op.MUL, quotient, b)));
  }

  private Value real(Value integer, boolean signed) {
    Value shifted =
        out.convert(Type.F64, out.apply(Op.XOR, integer, signed ? 0 : Integer.MIN_VALUE));
    return signed ? shifted : out.apply(Op.ADD, shifted, out.number(Type.F64, 0x1p31));
  }
}
