package dev.lockstep.compiler.ir;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Relates comparisons of integers to their ranges. */
public final class Comparisons {
  private Comparisons() {}

  /** Returns what a comparison must give, or null if the ranges leave that open. */
  static @Nullable Boolean decide(Op op, Range a, Range b) {
    boolean unsigned = op == Op.ULT || op == Op.ULE;
    if (unsigned && (a.low() < 0 || b.low() < 0)) {
      return null;
    }
    if (op == Op.EQ || op == Op.NE) {
      return (a.high() < b.low() || b.high() < a.low()) ? op == Op.NE : null;
    }
    boolean strict = op == Op.LT || op == Op.ULT;
    if (strict ? a.high() < b.low() : a.high() <= b.low()) {
      return true;
    }
    return (strict ? a.low() >= b.high() : a.low() > b.high()) ? false : null;
  }

  /**
   * Narrows the ranges of what a condition compares, given that it always holds. Returns those that
   * statements give, in order.
   */
  public static List<Value> assume(Value condition) {
    Map<Value, Boolean> facts = Builder.facts(condition, true);
    List<Value> results = new ArrayList<>();
    for (Value fact : facts.keySet()) {
      for (Value operand : fact.inputs()) {
        if (operand.type().isInteger() && !operand.isConstant()) {
          operand.narrow(bounded(operand, facts));
          results.add(operand);
        }
      }
    }
    results.removeIf(value -> value.op() != Op.RESULT);
    results.sort(Comparator.comparingInt(Value::id));
    return results;
  }

  /** Returns the range of a value where some conditions are known. */
  static Range bounded(Value value, Map<Value, Boolean> facts) {
    Range range = value.range();
    for (Map.Entry<Value, Boolean> fact : facts.entrySet()) {
      Value test = fact.getKey();
      if (fact.getValue()
          && test.op().kind() == Op.Kind.COMPARISON
          && test.inputs().contains(value)) {
        range = range.intersection(implied(test, test.operand(0) == value));
      }
    }
    return range;
  }

  private static Range implied(Value test, boolean isLeft) {
    Range other = test.operand(isLeft ? 1 : 0).range();
    Range any = Range.of(Type.I64);
    int gap = (test.op() == Op.LT || test.op() == Op.ULT) ? 1 : 0;
    return switch (test.op()) {
      case EQ -> other;
      case LT, LE ->
          isLeft
              ? Range.between(any.low(), other.high() - gap)
              : Range.between(other.low() + gap, any.high());
      case ULT, ULE -> (isLeft && other.low() >= 0) ? Range.between(0, other.high() - gap) : any;
      default -> any;
    };
  }
}
