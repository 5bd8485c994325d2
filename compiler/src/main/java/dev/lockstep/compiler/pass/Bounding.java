package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Bounds;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Uses the bounds of floats: gives integers that come from them a range, and decides comparisons.
 */
public final class Bounding extends Rewriter {
  private final Assumptions known;

  /** The comparisons that the promises are made of, which must stay for later passes. */
  private final Set<Value> promises = new HashSet<>();

  public Bounding(Kernel kernel, Arithmetic arithmetic) {
    super(kernel, arithmetic);
    known = new Assumptions(kernel, arithmetic);
    for (Node node : kernel.body().nodes()) {
      if (node instanceof Node.Assume assume) {
        promises.addAll(Builder.facts(assume.holds(), true).keySet());
      }
    }
  }

  @Override
  protected Value operation(Value old) {
    Value copy = super.operation(old);
    if (!old.operand(0).type().isFloat() || promises.contains(old)) {
      return copy;
    }
    if (old.type().isInteger()) {
      known.narrow(old);
    }
    Boolean decided = old.type() == Type.BOOL ? decide(old) : null;
    return decided == null ? copy : out.truth(decided);
  }

  private @Nullable Boolean decide(Value test) {
    Bounds a = known.of(test.operand(0));
    Bounds b = known.of(test.operand(1));
    if (!a.isFinite() || !b.isFinite()) {
      return null;
    }
    if (test.operand(0) == test.operand(1)) {
      return test.op() == Op.EQ || test.op() == Op.LE;
    }
    if (a.high() < b.low()) {
      return test.op() != Op.EQ;
    }
    return b.high() < a.low() ? test.op() == Op.NE : null;
  }
}
