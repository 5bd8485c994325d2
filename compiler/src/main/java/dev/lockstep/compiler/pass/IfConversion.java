package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import java.util.List;

/** Replaces a cheap branch that has no effects by selections. */
final class IfConversion extends Rewriter {
  private final int budget;

  /** Takes the most that both sides may cost together, in {@link Op#cost}s. */
  IfConversion(Kernel kernel, Arithmetic arithmetic, int budget) {
    super(kernel, arithmetic);
    this.budget = budget;
  }

  @Override
  protected List<Value> branch(Node.If branch) {
    Value condition = out.settled(get(branch.condition()));
    if (condition.isConstant() || left(branch, budget) < 0) {
      return super.branch(branch);
    }
    List<Value> then = region(branch.then());
    List<Value> otherwise = region(branch.otherwise());
    return out.select(condition, then, otherwise);
  }

  /**
   * Returns what is left of an allowance after a branch, which is negative if it is too costly or
   * has an effect.
   */
  private static long left(Node.If branch, long allowance) {
    long left = allowance;
    for (Region side : branch.regions()) {
      for (int i = 0; left >= 0 && i < side.nodes().size(); i++) {
        Node node = side.nodes().get(i);
        left =
            node instanceof Value value
                ? left - value.op().cost()
                : node instanceof Node.If inner ? left(inner, left - 1) : -1;
      }
    }
    return left;
  }
}
