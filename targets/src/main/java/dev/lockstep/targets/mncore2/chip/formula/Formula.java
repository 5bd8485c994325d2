package dev.lockstep.targets.mncore2.chip.formula;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Guards;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A kernel without control flow: each output is an expression in axes, elements of the inputs and
 * reductions. The expressions are IR, whose leaves are arguments that stand for those.
 */
public final class Formula {
  /**
   * What is written to an output.
   *
   * @param axes those that it is written for, wherever the guard holds
   */
  public record Store(Access place, Value value, Value guard, List<Value> axes) {}

  /** The rule of the errors about a kernel that has been lifted. */
  public static final String RULE = "layout";

  private final Builder out;
  private final Map<Value, Leaf> leaves = new HashMap<>();
  private final Map<Value, Set<Value>> leavesUnder = new HashMap<>();
  private final Map<Value, Set<Value>> variablesUnder = new HashMap<>();
  private final Map<Value, Boolean> indices = new HashMap<>();
  private final List<Store> stores = new ArrayList<>();
  private int arguments;

  Formula(Builder out) {
    this.out = out;
  }

  /** Makes the error for what this back end cannot do. */
  public static InputException refusal(Span span, String reason) {
    return new InputException(Diagnostic.error(span, RULE, reason));
  }

  /** Returns where more expressions can be made. */
  public Builder builder() {
    return out;
  }

  public List<Store> stores() {
    return stores;
  }

  /** Returns a new leaf that stands for nothing yet. */
  public Value variable(Type type) {
    return out.leaf(Op.ARGUMENT, type, arguments++);
  }

  /**
   * Gives a leaf its meaning, before anything is made of it. Later, only an extent or a guard of a
   * read may change.
   */
  public Value define(Value variable, Leaf leaf) {
    leaves.put(variable, leaf);
    if (leaf instanceof Leaf.Axis(int extent)) {
      variable.narrow(Range.between(0, extent - 1L));
    }
    return variable;
  }

  public @Nullable Leaf leaf(Value value) {
    return leaves.get(value);
  }

  public int extent(Value axis) {
    return ((Leaf.Axis) requireNonNull(leaves.get(axis))).extent();
  }

  /** Returns the leaves of an expression, apart from constants. */
  public Set<Value> leavesOf(Value value) {
    Set<Value> found = leavesUnder.get(value);
    if (found == null) {
      found = value.op() == Op.ARGUMENT ? Set.of(value) : Set.of();
      for (Value operand : value.inputs()) {
        found = union(found, leavesOf(operand));
      }
      leavesUnder.put(value, found);
    }
    return found;
  }

  /** Keeps the order, and makes no new set if one of the two will do. */
  private static Set<Value> union(Set<Value> first, Set<Value> second) {
    if (first.isEmpty() || first.containsAll(second)) {
      return first.isEmpty() ? second : first;
    }
    Set<Value> both = new LinkedHashSet<>(first);
    both.addAll(second);
    return Collections.unmodifiableSet(both);
  }

  /** Returns the axes and undefined leaves on which a value depends, also through its leaves. */
  public Set<Value> variablesOf(Value value) {
    Set<Value> found = variablesUnder.get(value);
    if (found == null) {
      found = ownVariables(value);
      for (Value operand : value.inputs()) {
        found = union(found, variablesOf(operand));
      }
      variablesUnder.put(value, found);
    }
    return found;
  }

  private Set<Value> ownVariables(Value value) {
    return switch (leaves.get(value)) {
      case Leaf.Read read -> variablesOf(read.place().offset());
      case Leaf.Reduce reduce -> {
        Set<Value> free =
            new LinkedHashSet<>(union(variablesOf(reduce.term()), variablesOf(reduce.guard())));
        reduce.axes().forEach(free::remove);
        yield Collections.unmodifiableSet(free);
      }
      case null, default -> value.op() == Op.ARGUMENT ? Set.of(value) : Set.of();
    };
  }

  /** Tells whether a value is known when compiling, as a function of the axes. */
  public boolean isIndex(Value value) {
    Boolean known = indices.get(value);
    if (known == null) {
      known =
          switch (leaves.get(value)) {
            case Leaf.Axis _ -> true;
            case Leaf.Read read -> read.place().memory().contents() != null;
            case null, default ->
                value.op() != Op.ARGUMENT && value.inputs().stream().allMatch(this::isIndex);
          };
      indices.put(value, known);
    }
    return known;
  }

  public Value all(List<Value> conditions) {
    return conditions.stream().reduce(out.truth(true), (a, b) -> out.apply(Op.AND, a, b));
  }

  /** Returns the conditions of a guard that do not depend on data. */
  public Value indexPart(Value guard) {
    return all(Guards.conjuncts(guard).stream().filter(this::isIndex).toList());
  }

  /** Copies an expression, with the parts for which a function has an answer replaced. */
  public Value replace(Value value, Function<Value, @Nullable Value> replacement) {
    return replace(value, replacement, new HashMap<>());
  }

  private Value replace(
      Value value, Function<Value, @Nullable Value> replacement, Map<Value, Value> done) {
    Value copy = done.get(value);
    copy = copy == null ? replacement.apply(value) : copy;
    if (copy == null && !value.isLeaf()) {
      Value[] operands =
          value.inputs().stream()
              .map(each -> replace(each, replacement, done))
              .toArray(Value[]::new);
      out.at(value.span());
      copy = out.make(value.op(), value.type(), operands);
    }
    done.put(value, copy == null ? value : copy);
    return copy == null ? value : copy;
  }
}
