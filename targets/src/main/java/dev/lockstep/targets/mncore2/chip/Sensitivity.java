package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.targets.mncore2.chip.formula.Combine;
import dev.lockstep.targets.mncore2.chip.formula.Formula;
import dev.lockstep.targets.mncore2.chip.formula.Leaf;
import java.util.List;

/** Shares an output's tolerance among the reductions that it is computed from. */
final class Sensitivity {
  private final Formula formula;
  private final Assumptions known;
  private final Value root;
  private final double tolerance;

  Sensitivity(Formula formula, Assumptions known, Value root, Tolerance tolerance) {
    this.formula = formula;
    this.known = known;
    this.root = root;
    this.tolerance = tolerance.absolute();
  }

  /** Returns how far the output, or a reduction that it reads, may be off. */
  double allowed(Value value) {
    long reductions =
        formula.leavesOf(root).stream()
            .filter(leaf -> formula.leaf(leaf) instanceof Leaf.Reduce)
            .count();
    if (formula.leaf(value) instanceof Leaf.Reduce) {
      return formula.leavesOf(root).contains(value)
          ? tolerance / (double) reductions / gain(root, value)
          : 0;
    }
    return reductions == 0 ? tolerance : 0;
  }

  /** Returns at most how many times an error in a leaf shows in a value. */
  private double gain(Value value, Value leaf) {
    if (value == leaf || !formula.leavesOf(value).contains(leaf)) {
      return value == leaf ? 1 : 0;
    }
    List<Value> in = value.inputs();
    return switch (value.op()) {
      case ADD, SUB, NEG, ABS -> in.stream().mapToDouble(operand -> gain(operand, leaf)).sum();
      case MUL -> product(in.get(0), in.get(1), leaf);
      case MAD, FMA -> product(in.get(0), in.get(1), leaf) + gain(in.get(2), leaf);
      case SELECT -> {
        boolean isContinuous =
            gain(in.get(0), leaf) == 0 || Combine.onlyCompares(in.get(0), in.subList(1, 3));
        yield isContinuous
            ? Math.max(gain(in.get(1), leaf), gain(in.get(2), leaf))
            : Double.POSITIVE_INFINITY;
      }
      default -> Double.POSITIVE_INFINITY;
    };
  }

  private double product(Value a, Value b, Value leaf) {
    double first = gain(a, leaf);
    double second = gain(b, leaf);
    return (first == 0 ? 0 : first * known.of(b).magnitude())
        + (second == 0 ? 0 : second * known.of(a).magnitude());
  }
}
