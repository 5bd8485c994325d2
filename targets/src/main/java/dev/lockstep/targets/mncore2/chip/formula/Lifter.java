package dev.lockstep.targets.mncore2.chip.formula;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Comparisons;
import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Guards;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a kernel into a {@link Formula}. Ids and the turns of loops become axes, branches become
 * guards, and a value that a loop accumulates becomes a reduction. A short loop that is anything
 * else is written out.
 */
public final class Lifter {
  private static final int MOST_WRITTEN_TURNS = 256;
  private static final int MOST_WRITTEN_VALUES = 1 << 17;

  private final Formula formula;
  private final Builder out;
  private final Grid grid;
  private final Map<Value, Value> lifted = new HashMap<>();
  private final Map<List<Object>, Value> reads = new HashMap<>();
  private final List<Value> axes = new ArrayList<>();
  private final Value[] ids = new Value[Grid.DIMENSIONS];

  /** Each promise, with the conditions of the branches that it is in. */
  private final List<Value[]> promises = new ArrayList<>();

  /** The axis of each condition that a turn is made. */
  private final Map<Value, Value> turnsOf = new HashMap<>();

  private Value guard;

  private Lifter(Kernel kernel, Grid grid, Arithmetic arithmetic) {
    this.grid = grid;
    out = new Builder(arithmetic, kernel.memories(), kernel.signature().span());
    formula = new Formula(out);
    guard = out.truth(true);
    for (int d = 0; d < ids.length; d++) {
      ids[d] = out.constant(Type.I32, 0);
      if (grid.global()[d] > 1) {
        ids[d] = formula.define(formula.variable(Type.I32), new Leaf.Axis(grid.global()[d]));
        axes.add(ids[d]);
      }
    }
  }

  /**
   * Lifts a kernel whose numbers and sizes are constants.
   *
   * @throws InputException at the first thing that is not of this form
   */
  public static Formula lift(Kernel kernel, Grid grid, Arithmetic arithmetic) {
    Lifter lifter = new Lifter(kernel, grid, arithmetic);
    lifter.region(kernel.body());
    lifter.keepPromises();
    lifter.mergeStores();
    return lifter.formula;
  }

  private Value get(Value old) {
    Value value = lifted.get(old);
    if (value != null) {
      return value;
    }
    return switch (old.op()) {
      case CONSTANT -> out.constant(old.type(), old.bits());
      case GLOBAL_ID ->
          out.convert(
              old.type(), out.apply(Op.ADD, ids[old.number()], grid.offset()[old.number()]));
      case LOCAL_ID, GROUP_ID -> {
        if (!grid.hasLocal()) {
          throw unliftable(out.origin(), "this kernel needs the size of a work-group");
        }
        Op op = old.op() == Op.LOCAL_ID ? Op.UREM : Op.UDIV;
        yield out.convert(old.type(), out.apply(op, ids[old.number()], grid.local()[old.number()]));
      }
      default ->
          throw unliftable(
              out.origin(),
              "every number that this kernel takes must be known when it is compiled");
    };
  }

  private List<Value> get(List<Value> olds) {
    return olds.stream().map(this::get).toList();
  }

  private void set(List<Value> olds, List<Value> values) {
    IntStream.range(0, olds.size()).forEach(i -> lifted.put(olds.get(i), values.get(i)));
  }

  private List<Value> region(Region region) {
    for (Node node : region.nodes()) {
      switch (node) {
        case Value value -> operation(value);
        case Node.Load load -> lifted.put(load.result(), read(place(load.place())));
        case Node.Store store ->
            formula
                .stores()
                .add(
                    new Formula.Store(
                        place(store.place()), get(store.value()), guard, List.copyOf(axes)));
        case Node.If branch -> branch(branch);
        case Node.Loop loop -> loop(loop);
        case Node.Assume assume -> promises.add(new Value[] {get(assume.holds()), guard});
        case Node.Check _ -> {} // Every access is checked against its tensor when compiling.
        default ->
            throw unliftable(
                spanOf(node),
                "work-items cannot work together on this machine, nor print; write a sum as a loop");
      }
    }
    return get(region.yields());
  }

  private void operation(Value old) {
    out.at(old.span());
    lifted.put(old, out.make(old.op(), old.type(), get(old.inputs()).toArray(Value[]::new)));
  }

  private Span spanOf(Node node) {
    Access place = node.place();
    return node instanceof Node.Barrier(Span span)
        ? span
        : place == null ? out.origin() : place.span();
  }

  private Access place(Access old) {
    Memory memory = old.memory();
    if (memory.contents() == null && memory.bytes() != Memory.AT_LAUNCH) {
      throw unliftable(
          old.span(), "beside a reduction or a move, a kernel cannot index its own arrays");
    }
    return old.at(memory, get(old.offset()));
  }

  private Value read(Access place) {
    List<Object> key = List.of(place.memory(), place.cell(), place.unit(), place.offset());
    Value value = reads.computeIfAbsent(key, _ -> formula.variable(place.cell().type()));
    if (place.cell().type().isInteger()) {
      value.narrow(Range.of(place.cell()));
    }
    Value before = formula.leaf(value) instanceof Leaf.Read read ? read.guard() : guard;
    Value either =
        Guards.conjuncts(guard).containsAll(Guards.conjuncts(before))
            ? before
            : Guards.conjuncts(before).containsAll(Guards.conjuncts(guard))
                ? guard
                : out.apply(Op.OR, before, guard);
    return formula.define(value, new Leaf.Read(place, either));
  }

  private void branch(Node.If branch) {
    Value condition = get(branch.condition());
    if (condition.isConstant()) {
      set(branch.results(), region(condition.is(1) ? branch.then() : branch.otherwise()));
      return;
    }
    Value outer = guard;
    guard = out.apply(Op.AND, outer, condition);
    List<Value> then = region(branch.then());
    guard = out.apply(Op.AND, outer, out.apply(Op.NOT, condition));
    List<Value> otherwise = region(branch.otherwise());
    guard = outer;
    for (int i = 0; i < then.size(); i++) {
      lifted.put(branch.results().get(i), out.select(condition, then.get(i), otherwise.get(i)));
    }
  }

  private void loop(Node.Loop loop) {
    int stores = formula.stores().size();
    int promised = promises.size();
    if (asAxis(loop)) {
      return;
    }
    formula.stores().subList(stores, formula.stores().size()).clear();
    promises.subList(promised, promises.size()).clear();
    List<Value> carried = get(loop.inputs());
    for (int turn = 0; turn < MOST_WRITTEN_TURNS; turn++) {
      if (out.size() > MOST_WRITTEN_VALUES) {
        throw unliftable(
            loop.span(),
            "this loop is no reduction, so every turn is written out, and that takes more than "
                + MOST_WRITTEN_VALUES
                + " operations");
      }
      set(loop.carried(), carried);
      List<Value> yields = region(loop.body());
      Value again = get(loop.again());
      if (again.is(0)) {
        set(loop.results(), yields);
        return;
      }
      if (!again.is(1)) {
        break;
      }
      carried = get(loop.next());
    }
    throw unliftable(
        loop.span(),
        "this loop is neither a sum, a product, a minimum, a maximum or a bitwise reduction over"
            + " a range that the data does not change, nor ends after at most "
            + MOST_WRITTEN_TURNS
            + " turns for all work-items");
  }

  /** Tries to make all turns of a loop at once. */
  private boolean asAxis(Node.Loop loop) {
    Value turn = formula.define(formula.variable(Type.I32), new Leaf.Axis(Tape.MOST_POINTS));
    List<Value> first = get(loop.inputs());
    List<Value> totals = new ArrayList<>();
    for (int i = 0; i < first.size(); i++) {
      Value counter = counter(loop, i, turn);
      totals.add(counter == null ? formula.variable(first.get(i).type()) : counter);
    }
    set(loop.carried(), totals);
    List<Value> counted = new ArrayList<>();
    List<Value> tested = new ArrayList<>();
    for (Value part : Guards.conjuncts(loop.again())) {
      Value early = condition(part, loop);
      boolean isCounted = early != null && formula.isIndex(early);
      (isCounted ? counted : tested).add(isCounted ? requireNonNull(early) : part);
    }
    Value reached =
        (counted.isEmpty() || tested.size() > 1)
            ? null
            : Turns.reached(formula, turn, formula.all(counted), guard, loop.span());
    if (reached == null) {
      return false;
    }
    int stores = formula.stores().size();
    int promised = promises.size();
    Value outer = guard;
    guard = out.apply(Op.AND, outer, reached);
    axes.add(turn);
    turnsOf.put(reached, turn);
    List<Value> yields = region(loop.body());
    axes.removeLast();
    guard = outer;
    LoopResults results =
        new LoopResults(formula, turn, reached, first, totals, get(loop.next()), loop.span());
    List<Formula.Store> inside = formula.stores().subList(stores, formula.stores().size());
    if (!inside.stream()
        .allMatch(
            store ->
                tested.isEmpty()
                    && results.areClosed(store.value(), store.guard(), store.place().offset()))) {
      return false;
    }
    if (!tested.isEmpty()) {
      // A search promises nothing about the turns after its end, which are made all the same.
      Value isMade = formula.variable(Type.BOOL);
      turnsOf.put(isMade, turn);
      promises
          .subList(promised, promises.size())
          .forEach(promise -> promise[1] = out.apply(Op.AND, promise[1], isMade));
    }
    for (int i = 0; i < yields.size(); i++) {
      Value result =
          tested.isEmpty()
              ? results.of(yields.get(i))
              : results.ofSearch(yields.get(i), get(tested.getFirst()));
      if (result == null) {
        return false;
      }
      lifted.put(loop.results().get(i), result);
    }
    return true;
  }

  /** Lifts a value ahead of its loop's body, if it needs nothing that a statement there gives. */
  private @Nullable Value condition(Value old, Node.Loop loop) {
    Predicate<Value> isInBody = part -> loop.defines(part) && !loop.carried().contains(part);
    List<Value> parts =
        Dependencies.of(List.of(old), part -> isInBody.test(part) ? part.inputs() : List.of())
            .stream()
            .filter(isInBody)
            .toList();
    if (parts.stream().anyMatch(part -> part.op() == Op.RESULT)) {
      return null;
    }
    parts.forEach(this::operation);
    return get(old);
  }

  /** Returns a carried value in a given turn, if it grows by a fixed step. */
  private @Nullable Value counter(Node.Loop loop, int i, Value turn) {
    Value carried = loop.carried().get(i);
    Value step = loop.step(i);
    if (step == null || loop.defines(step) || loop.body().yields().contains(loop.next().get(i))) {
      return null;
    }
    Value distance = out.apply(Op.MUL, out.convert(carried.type(), turn), get(step));
    return out.apply(Op.ADD, get(loop.inputs().get(i)), distance);
  }

  /** A promise made under a guard holds for an element only if it is read nowhere else. */
  private void keepPromises() {
    for (Value[] promise : promises) {
      for (Value fact : Guards.conjuncts(promise[0])) {
        Set<Value> needed = new HashSet<>(Guards.conjuncts(promise[1]));
        // Every loop makes its first turn.
        needed.removeIf(
            c -> turnsOf.containsKey(c) && !formula.variablesOf(fact).contains(turnsOf.get(c)));
        if (formula.leavesOf(fact).stream().allMatch(leaf -> isGuardedBy(leaf, needed))) {
          Comparisons.assume(fact);
          out.add(new Node.Assume(fact));
        }
      }
    }
  }

  private boolean isGuardedBy(Value leaf, Set<Value> conditions) {
    if (conditions.isEmpty() || !(formula.leaf(leaf) instanceof Leaf.Read read)) {
      return conditions.isEmpty();
    }
    return Guards.conjuncts(read.guard()).containsAll(conditions);
  }

  /** Makes one store of all those to an output. A new axis tells different places apart. */
  private void mergeStores() {
    Map<Memory, Map<Value, Formula.Store>> outputs = new LinkedHashMap<>();
    for (Formula.Store store : formula.stores()) {
      Map<Value, Formula.Store> places =
          outputs.computeIfAbsent(store.place().memory(), _ -> new LinkedHashMap<>());
      if (places.values().stream()
          .anyMatch(
              other ->
                  !other.axes().equals(store.axes())
                      || other.place().cell() != store.place().cell())) {
        throw unliftable(store.place().span(), "all stores to an output must be in the same loops");
      }
      places.merge(
          store.place().offset(),
          store,
          (a, b) -> either(b.guard(), b, a, out.apply(Op.OR, a.guard(), b.guard()), a.axes()));
    }
    formula.stores().clear();
    for (Map<Value, Formula.Store> places : outputs.values()) {
      List<Formula.Store> stores = List.copyOf(places.values());
      Formula.Store merged = stores.getFirst();
      Value which = formula.define(formula.variable(Type.I32), new Leaf.Axis(stores.size()));
      List<Value> over = Stream.concat(Stream.of(which), merged.axes().stream()).toList();
      for (int i = 1; i < stores.size(); i++) {
        Value isThis = out.apply(Op.EQ, which, i);
        merged =
            either(
                isThis,
                stores.get(i),
                merged,
                out.select(isThis, stores.get(i).guard(), merged.guard()),
                over);
      }
      formula.stores().add(merged);
    }
  }

  private Formula.Store either(
      Value condition, Formula.Store then, Formula.Store otherwise, Value where, List<Value> over) {
    Access place = then.place();
    return new Formula.Store(
        place.at(place.memory(), out.select(condition, place.offset(), otherwise.place().offset())),
        out.select(condition, then.value(), otherwise.value()),
        where,
        over);
  }

  private static InputException unliftable(Span span, String reason) {
    return new InputException(Diagnostic.error(span, "target", reason));
  }
}
