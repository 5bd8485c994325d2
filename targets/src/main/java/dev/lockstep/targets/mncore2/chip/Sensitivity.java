package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.targets.mncore2.chip.formula.Combine;
import dev.lockstep.targets.mncore2.chip.formula.Formula;
import dev.lockstep.targets.mncore2.chip.formula.Leaf;
import dev.lockstep.targets.mncore2.select.Slack;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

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
          ? tolerance / (double) reductions / gain(value)
          : 0;
    }
    return reductions == 0 ? tolerance : 0;
  }

  /** Returns at most how many times an error in a leaf shows in the output. */
  private double gain(Value leaf) {
    Map<Value, Double> gains = new HashMap<>(Map.of(leaf, 1.0));
    for (Value value : Dependencies.of(List.of(root))) {
      double[] in =
          value.inputs().stream()
              .mapToDouble(operand -> gains.getOrDefault(operand, 0.0))
              .toArray();
      if (DoubleStream.of(in).anyMatch(gain -> gain != 0)) {
        gains.put(value, gain(value, in));
      }
    }
    return gains.getOrDefault(root, 0.0);
  }

  /** Takes the gains of a value's operands. */
  private double gain(Value value, double[] in) {
    if (!value.type().isFloat()) {
      return Double.POSITIVE_INFINITY;
    }
    if (value.op() == Op.SELECT) {
      boolean isContinuous =
          in[0] == 0 || Combine.onlyCompares(value.operand(0), value.inputs().subList(1, 3));
      return isContinuous ? Math.max(in[1], in[2]) : Double.POSITIVE_INFINITY;
    }
    double sum =
        IntStream.range(0, in.length)
            .filter(i -> in[i] != 0)
            .mapToDouble(i -> in[i] * Slack.slope(known, value, i))
            .sum();
    return Double.isNaN(sum) ? Double.POSITIVE_INFINITY : sum;
  }
}
