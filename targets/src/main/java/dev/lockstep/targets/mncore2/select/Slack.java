package dev.lockstep.targets.mncore2.select;

import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Shares out the tolerance of a formula's results. A pass backwards bounds how much an error in
 * each value can move the results, over the whole of the stated ranges. A value that reaches a
 * comparison or an integer gets no slack, since any error there may flip a result.
 */
public final class Slack {
  private static final double NONE = Double.POSITIVE_INFINITY;

  /** The shares of a tolerance. The rest is left for the rounding of the expected values. */
  private static final double FOR_APPROXIMATIONS = 0.85;

  private static final double FOR_REORDERING = 0.05;

  /** A reordered sum or product is off by no more than this many last places of its terms. */
  private static final int REORDERED_PLACES = 4;

  private final Assumptions known;

  /** By value, the share of a tolerance that an error of 1 in it can use up. */
  private final Map<Value, Double> weights = new HashMap<>();

  private final Set<Value> seenAsBits = new HashSet<>();

  /** Results are judged one by one, and a selection gives one arm, so these do not add up. */
  private final Map<Value, Double> directWeights = new HashMap<>();

  private double reordering;
  private int approximations;
  private double rounding;

  Slack(Formula formula) {
    known = formula.known();
    for (Formula.Result result : formula.results()) {
      directWeights.merge(
          result.value(), result.tolerance() > 0 ? 1 / result.tolerance() : NONE, Math::max);
      if (result.tolerance() == Formula.SAME_BITS) {
        seenAsBits.add(result.value());
      }
    }
    formula.sources().stream()
        .map(Formula.Source::index)
        .filter(Objects::nonNull)
        .forEach(index -> add(index, NONE));
    formula.values().reversed().forEach(this::passOn);
    reordering = approximations == 0 ? FOR_APPROXIMATIONS - rounding : FOR_REORDERING;
  }

  private void add(Value value, double weight) {
    weights.merge(value, Double.isNaN(weight) ? NONE : weight, Double::sum);
  }

  private double weight(Value value) {
    return value.type().isFloat()
        ? weights.getOrDefault(value, 0.0) + directWeights.getOrDefault(value, 0.0)
        : NONE;
  }

  private void passOn(Value value) {
    double weight = weight(value);
    // A library function's own steps are left as they are.
    boolean isCall = Approximations.covers(value);
    boolean isDirect = value.op() == Op.SELECT && !isCall && !weights.containsKey(value);
    for (int i = 0; i < value.inputs().size(); i++) {
      if (isDirect) {
        directWeights.merge(value.operand(i), weight, Math::max);
      } else {
        add(value.operand(i), isCall ? NONE : weight * slope(known, value, i));
      }
    }
    if (value.op() != Op.SELECT || seenAsBits.contains(value)) {
      seenAsBits.addAll(value.inputs());
    }
    if (weight != NONE && value.op().arity() > 0 && (value.op() != Op.SELECT || isCall)) {
      rounding += weight * lastPlace(value.type(), known.of(value).magnitude());
      approximations += (isCall || value.op().cost() > 1) ? 1 : 0;
    }
  }

  /** Returns a bound on the derivative of a float by an operand, or infinity. */
  public static double slope(Assumptions known, Value value, int operand) {
    return switch (value.op()) {
      case ADD, SUB, NEG, ABS, SELECT, CONVERT -> 1;
      case MUL, MAD, FMA -> operand == 2 ? 1 : known.of(value.operand(1 - operand)).magnitude();
      case DIV ->
          (operand == 0 ? 1 : known.of(value).magnitude()) / known.of(value.operand(1)).least();
      case SQRT -> 1 / known.of(value).least();
      default -> NONE;
    };
  }

  static double lastPlace(Type type, double magnitude) {
    return type == Type.F32 ? Math.ulp((float) magnitude) : Math.ulp(magnitude);
  }

  /** Tells whether a float is only ever compared as a number with an expected one. */
  boolean isOnlyNumber(Value value) {
    return value.type().isFloat() && !seenAsBits.contains(value);
  }

  /** Tells whether a value counts only within some tolerance. */
  boolean isTolerated(Value value) {
    return weight(value) != NONE;
  }

  /** Takes a small error out of the tolerance, if that has room for it. */
  boolean spend(Value value, double error) {
    double share = error * weight(value);
    boolean fits = share < reordering && rounding < FOR_APPROXIMATIONS;
    reordering -= fits ? share : 0;
    return fits;
  }

  /** Returns the error that an approximation of a costly operation may have. */
  double allowance(Value value) {
    double left = FOR_APPROXIMATIONS - rounding;
    return left > 0 ? left / Math.max(1, approximations) / weight(value) : 0;
  }

  /** Tells whether a value may be computed in another order, from terms up to some size. */
  boolean allowsReordering(Value value, double magnitude) {
    return spend(value, REORDERED_PLACES * lastPlace(value.type(), magnitude));
  }
}
