package dev.lockstep.targets.mncore2.chip.formula;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Evaluation;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Predicate;

/** Evaluates a function of the axes, many times over. */
public final class Tape {
  /** The most points at which one function is evaluated. */
  public static final int MOST_POINTS = 1 << 22;

  private final Formula formula;
  private final Value function;
  private final List<Value> variables;
  private final Evaluation evaluation;

  /** Takes the leaves in the order in which {@link #at} gets their values. */
  public Tape(Formula formula, Value function, List<Value> variables) {
    this.formula = formula;
    this.function = function;
    this.variables = variables;
    // This order has the index of a lookup before the lookup.
    List<Value> steps =
        Dependencies.of(
            List.of(function),
            value ->
                formula.leaf(value) instanceof Leaf.Read read
                    ? List.of(read.place().offset())
                    : value.inputs());
    evaluation = new Evaluation(steps, formula.builder().arithmetic());
  }

  public long at(long... point) {
    evaluation.compute(
        leaf -> {
          int index = variables.indexOf(leaf);
          return index < 0 ? lookUp(leaf) : point[index];
        });
    return evaluation.of(function);
  }

  /** Whether a lookup stays in its table is checked apart, where its guard is known. */
  private long lookUp(Value leaf) {
    Access place = ((Leaf.Read) requireNonNull(formula.leaf(leaf))).place();
    byte[] contents = requireNonNull(place.memory().contents());
    long offset = evaluation.of(place.offset());
    return place.isInside(offset, contents.length)
        ? place.cell().read(MemorySegment.ofArray(contents), offset * place.unit())
        : 0;
  }

  /** Tells whether a test holds at every value of some axes, which lead the array that it gets. */
  static boolean everywhere(Formula formula, List<Value> axes, Span span, Predicate<long[]> test) {
    if (axes.stream().mapToDouble(formula::extent).reduce(1, (a, b) -> a * b) > MOST_POINTS) {
      throw tooMany(span);
    }
    long[] point = new long[axes.size() + 1];
    int[] extents = axes.stream().mapToInt(formula::extent).toArray();
    while (test.test(point)) {
      int axis = 0;
      while (axis < extents.length && ++point[axis] == extents[axis]) {
        point[axis++] = 0;
      }
      if (axis == extents.length) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether a condition on the axes always holds. */
  public static boolean always(Formula formula, Value condition, Span span) {
    List<Value> axes = List.copyOf(formula.variablesOf(condition));
    Tape tape = new Tape(formula, condition, axes);
    return everywhere(formula, axes, span, point -> tape.at(point) != 0);
  }

  static InputException tooMany(Span span) {
    return Formula.refusal(
        span, "this index or condition has more than " + MOST_POINTS + " cases to work out");
  }
}
