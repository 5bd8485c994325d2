package dev.lockstep.targets.mncore2.chip.formula;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Guards;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which turns a loop makes, by trying its condition at every index. */
final class Turns {
  private Turns() {}

  /**
   * Gives the axis of a loop's turns its extent.
   *
   * @return the condition that a turn is made, or null if the data decides, or it may never end
   */
  static @Nullable Value reached(Formula formula, Value turn, Value again, Value guard, Span span) {
    if (!formula.isIndex(again)) {
      return null;
    }
    Builder out = formula.builder();
    Value entered = formula.indexPart(guard);
    Set<Value> others = new LinkedHashSet<>(formula.variablesOf(again));
    others.remove(turn);
    entered = others.isEmpty() ? out.truth(true) : entered;
    others.addAll(formula.variablesOf(entered));
    List<Value> all = Stream.concat(others.stream(), Stream.of(turn)).toList();
    Tape enters = new Tape(formula, entered, all);
    Tape goesOn = new Tape(formula, again, all);
    IntSummaryStatistics turns = new IntSummaryStatistics();
    Predicate<long[]> ends =
        point -> {
          int last = point.length - 1;
          point[last] = 0;
          if (enters.at(point) != 0) {
            while (turns.getSum() + point[last] < Tape.MOST_POINTS && goesOn.at(point) != 0) {
              point[last]++;
            }
            turns.accept((int) point[last] + 1);
          }
          return turns.getSum() <= Tape.MOST_POINTS;
        };
    if (!Tape.everywhere(formula, List.copyOf(others), span, ends)) {
      return null;
    }
    if (turns.getMin() >= turns.getMax()) {
      formula.define(turn, new Leaf.Axis(Math.max(1, turns.getMax())));
      return out.truth(true);
    }
    // There is a guard anyway, so it may as well take care of the padding.
    formula.define(turn, new Leaf.Axis(2 * Integer.highestOneBit(turns.getMax() - 1)));
    // Asking the turn before is enough if the loop would never go on again once it has ended.
    Value before = formula.replace(again, v -> v == turn ? out.apply(Op.SUB, turn, 1) : null);
    Value orFirst = out.apply(Op.OR, out.apply(Op.EQ, turn, 0), before);
    if (!implies(formula, out.apply(Op.AND, entered, again), orFirst, span)) {
      return null;
    }
    return implies(formula, out.apply(Op.AND, entered, orFirst), before, span) ? before : orFirst;
  }

  private static boolean implies(Formula formula, Value premise, Value conclusion, Span span) {
    Builder out = formula.builder();
    return Tape.always(formula, out.apply(Op.OR, out.apply(Op.NOT, premise), conclusion), span);
  }

  /** Returns a guard on indices without the conditions that follow from the others. */
  static Value simplified(Formula formula, Value guard, Span span) {
    List<Value> kept = new ArrayList<>(Guards.conjuncts(guard));
    for (Value condition : Guards.conjuncts(guard)) {
      kept.remove(condition);
      if (!implies(formula, formula.all(kept), condition, span)) {
        kept.add(condition);
      }
    }
    return formula.all(kept);
  }
}
