package dev.lockstep.targets.mncore2.chip.formula;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Evaluates a function of the axes, many times over. */
public final class Tape {
  /** The most points at which one function is evaluated. */
  public static final int MOST_POINTS = 1 << 22;

  private final Formula formula;
  private final List<Value> steps = new ArrayList<>();
  private final List<int[]> operands = new ArrayList<>();
  private final Map<Value, Integer> places = new HashMap<>();
  private final long[] values;
  private final int first;
  private final int result;

  /** Takes the variables in the order in which {@link #at} gets their values. */
  public Tape(Formula formula, Value function, List<Value> variables) {
    this.formula = formula;
    variables.forEach(variable -> places.put(variable, places.size()));
    first = places.size();
    result = record(function);
    values = new long[places.size()];
  }

  private int record(Value value) {
    Integer place = places.get(value);
    if (place != null) {
      return place;
    }
    List<Value> inputs =
        formula.leaf(value) instanceof Leaf.Read read
            ? List.of(read.place().offset())
            : value.inputs();
    operands.add(Arrays.copyOf(inputs.stream().mapToInt(this::record).toArray(), 3));
    steps.add(value);
    places.put(value, places.size());
    return places.size() - 1;
  }

  public long at(long... variables) {
    System.arraycopy(variables, 0, values, 0, first);
    Arithmetic arithmetic = formula.builder().arithmetic();
    for (int i = 0; i < steps.size(); i++) {
      Value step = steps.get(i);
      int[] from = operands.get(i);
      values[first + i] =
          switch (step.op()) {
            case CONSTANT -> step.bits();
            case ARGUMENT -> lookUp(step, values[from[0]]);
            default ->
                arithmetic.apply(
                    step.op(),
                    step.type(),
                    step.inputs().getLast().type(),
                    values[from[0]],
                    values[from[1]],
                    values[from[2]]);
          };
    }
    return values[result];
  }

  /** Whether a lookup stays in its table is checked apart, where its guard is known. */
  private long lookUp(Value leaf, long offset) {
    Access place = ((Leaf.Read) requireNonNull(formula.leaf(leaf))).place();
    byte[] contents = requireNonNull(place.memory().contents());
    long at = offset * place.unit();
    return (at < 0 || at > contents.length - place.cell().bytes())
        ? 0
        : place.cell().read(MemorySegment.ofArray(contents), at);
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
