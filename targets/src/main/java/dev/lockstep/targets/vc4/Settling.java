package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Grouping;
import dev.lockstep.vc4.arith.Floats;

/**
 * Puts a {@link Setting} into a kernel, and drops what a QPU does not do: checks of bounds, and
 * tests for NaN, which equals itself there.
 */
final class Settling extends Grouping {
  Settling(Kernel kernel, Setting setting) {
    super(kernel, Vc4Arithmetic.INSTANCE, setting.twins(), setting.group(), Setting.MAX_EXTENT - 1);
  }

  @Override
  protected void node(Node node) {
    if (!(node instanceof Node.Check)) {
      super.node(node);
    }
  }

  @Override
  protected Value operation(Value old) {
    if ((old.op() != Op.EQ && old.op() != Op.NE) || !old.operand(0).type().isFloat()) {
      return super.operation(old);
    }
    Value equal = equal(get(old.operand(0)), get(old.operand(1)));
    return old.op() == Op.EQ ? equal : out.apply(Op.NOT, equal);
  }

  /** Floats are equal if their bits are, or if both are zeros. */
  private Value equal(Value x, Value y) {
    if (x == y || !y.isConstant()) {
      return x == y
          ? out.truth(true)
          : out.apply(Op.AND, out.apply(Op.LE, x, y), out.apply(Op.LE, y, x));
    }
    boolean isZero = Floats.abs((int) y.bits()) == 0;
    Value bits = out.bitcast(Type.I32, isZero ? out.apply(Op.ABS, x) : x);
    return out.apply(Op.EQ, bits, isZero ? 0 : y.bits());
  }
}
