package dev.lockstep.targets.mncore2.chip.formula;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Guards;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a loop gives, from one turn of it.
 *
 * @param turn the axis of its turns, and {@code reached} the condition that one is made
 * @param totals its carried values in that turn: counters, or leaves that stand for nothing
 */
record LoopResults(
    Formula formula,
    Value turn,
    Value reached,
    List<Value> first,
    List<Value> totals,
    List<Value> next,
    Span span) {
  /** Tells whether values do without what earlier turns have accumulated. */
  boolean areClosed(Value... values) {
    return Stream.of(values)
        .flatMap(value -> formula.variablesOf(value).stream())
        .noneMatch(variable -> formula.leaf(variable) == null && totals.contains(variable));
  }

  private boolean isInvariant(Value value) {
    return areClosed(value) && !formula.variablesOf(value).contains(turn);
  }

  /** Returns what the last turn yields, or null if that is no reduction. */
  @Nullable Value of(Value yield) {
    int carried = next.indexOf(yield);
    if (isInvariant(yield) || carried < 0) {
      return isInvariant(yield) ? yield : null;
    }
    Value total = totals.get(carried);
    Accumulation each = Accumulation.of(formula, total, yield);
    if (each != null) {
      return (each.combine() != null && areClosed(each.term(), each.guard()))
          ? total(first.get(carried), each)
          : null;
    }
    if (yield.op() != Op.SELECT || !yield.inputs().contains(total)) {
      return null;
    }
    Value keeps = yield.operand(0);
    boolean keepsIfTrue = yield.operand(1) == total;
    return flag(
        keepsIfTrue ? formula.builder().apply(Op.NOT, keeps) : keeps,
        yield.operand(keepsIfTrue ? 2 : 1),
        first.get(carried));
  }

  /** Returns what a loop yields that ends when a test fails, if it only tells whether that did. */
  @Nullable Value ofSearch(Value yield, Value goesOn) {
    Builder out = formula.builder();
    boolean isNegated = goesOn.op() == Op.NOT;
    Value test = isNegated ? goesOn.operand(0) : goesOn;
    Value found = formula.replace(yield, part -> part == test ? out.truth(isNegated) : null);
    Value missing = formula.replace(yield, part -> part == test ? out.truth(!isNegated) : null);
    return flag(out.apply(Op.NOT, goesOn), found, missing);
  }

  /** Returns one value if a condition holds in any turn, and otherwise another. */
  private @Nullable Value flag(Value condition, Value set, Value clear) {
    if (!areClosed(condition) || !isInvariant(set) || !isInvariant(clear)) {
      return null;
    }
    Builder out = formula.builder();
    Value any = total(out.truth(false), new Accumulation(Combine.OR, out.truth(true), condition));
    return out.select(any, set, clear);
  }

  /** Returns the result of a loop. A reduction of reductions is one over all their axes. */
  private Value total(Value start, Accumulation each) {
    Builder out = formula.builder();
    Combine combine = requireNonNull(each.combine());
    List<Value> over = new ArrayList<>(List.of(turn));
    Value term = each.term();
    Value where = out.apply(Op.AND, reached, each.guard());
    if (formula.leaf(term) instanceof Leaf.Reduce inner && inner.combine() == combine) {
      over.addAll(0, inner.axes());
      where = out.apply(Op.AND, where, inner.guard());
      term = inner.term();
    }
    boolean isTruth = term.type() == Type.BOOL;
    term = isTruth ? out.select(term, out.constant(Type.I32, 1), out.constant(Type.I32, 0)) : term;
    Value tested =
        formula.all(
            Guards.conjuncts(where).stream().filter(part -> !formula.isIndex(part)).toList());
    term = out.select(tested, term, combine.identity(out, term.type()));
    Leaf reduce =
        new Leaf.Reduce(
            combine, over, Turns.simplified(formula, formula.indexPart(where), span), term, span);
    Value result = formula.define(formula.variable(term.type()), reduce);
    return combine.apply(
        out, start, isTruth ? out.apply(Op.NE, out.apply(Op.AND, result, 1), 0) : result);
  }
}
