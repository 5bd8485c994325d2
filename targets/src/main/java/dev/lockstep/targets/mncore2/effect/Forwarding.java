package dev.lockstep.targets.mncore2.effect;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Overlay;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects the {@link Effects} of a flat kernel. A load takes what the work-item's own stores may
 * have put at its place by selections, which also makes private arrays disappear. An access whose
 * address is one of a few, by the data, becomes one access for each.
 */
final class Forwarding extends Rewriter {
  /** A constant table up to this long is searched by selections. */
  private static final int MOST_ENTRIES = 64;

  private static final int MOST_CASES = 16;

  /** An index with up to this many values counts as a choice. */
  private static final int FEW = 4;

  private static final Set<Op> ADDRESSING =
      EnumSet.of(Op.ADD, Op.SUB, Op.MUL, Op.CONVERT, Op.ZERO_EXTEND, Op.SELECT);

  final Effects effects = new Effects(out);
  private final Assumptions promised;
  private final Map<Memory, List<Effects.Write>> stores = new LinkedHashMap<>();
  private Value guard;

  private record Case(Value holds, Value offset) {}

  Forwarding(Kernel flat) {
    super(flat, MnCore2Arithmetic.INSTANCE);
    promised = new Assumptions(flat, out.arithmetic());
    guard = out.truth(true);
  }

  /** Refuses all by which work-items would depend on each other, or on the host. */
  static void refuseTeamwork(Kernel kernel) {
    for (Node node : kernel.body().all()) {
      Access place = node.place();
      if (node instanceof Node.Barrier barrier) {
        throw lacks(barrier.span(), "barriers");
      } else if (node instanceof Node.Shuffle shuffle) {
        throw lacks(shuffle.span(), "shuffles");
      } else if (node instanceof Node.Atomic atomic) {
        throw lacks(atomic.place().span(), "atomic operations");
      } else if (place != null && place.memory().space() == Space.LOCAL) {
        throw lacks(place.span(), "local memory");
      } else if (node instanceof Node.Print print) {
        throw Effects.refusal(
            print.span(),
            "a PE of MN-Core 2 cannot call printf",
            "write the values to an array, or try the kernel on --target cpu");
      }
    }
  }

  private static InputException lacks(Span span, String what) {
    return Effects.refusal(
        span,
        "target mncore2 runs each work-item alone, and has no " + what,
        "let each work-item read global memory and write its own elements");
  }

  @Override
  protected void body() {
    super.body();
    stores.forEach(
        (memory, made) ->
            effects.writes.addAll(memory.space() == Space.PRIVATE ? List.of() : made));
  }

  @Override
  protected Value leaf(Value old) {
    return old.op() == Op.ADDRESS
        ? out.constant(Type.I64, kernel.memories().get(old.number()).address())
        : super.leaf(old);
  }

  @Override
  protected void node(Node node) {
    if (node instanceof Node.Check check) {
      check(get(check.holds()), check.message(), check.span());
    } else if (node instanceof Node.Assume assume) {

      Dependencies.of(
              List.of(get(assume.holds())), part -> part.op() == Op.AND ? part.inputs() : List.of())
          .stream()
          .filter(part -> part.op() != Op.AND)
          .forEach(effects.promises::add);
    } else {
      super.node(node);
    }
    for (Value result : node.results()) {
      if (result.type().isFloat()) {
        effects.known().promise(get(result), promised.of(result));
      }
    }
  }

  private void check(Value holds, String message, Span span) {
    Value passes = out.apply(Op.OR, out.apply(Op.NOT, guard), holds);
    if (!passes.is(1)) {
      effects.checks.add(new Node.Check(passes, message, span));
    }
  }

  /** Each branch guards one access. What a load gives where it is not made is never used. */
  @Override
  protected List<Value> branch(Node.If branch) {
    boolean loads = branch.then().nodes().stream().anyMatch(Node.Load.class::isInstance);
    if (!branch.otherwise().nodes().isEmpty() || (!loads && !branch.results().isEmpty())) {
      throw new IllegalStateException("a branch has outlived the flattening");
    }
    guard = get(branch.condition());
    List<Value> results = region(branch.then());
    guard = out.truth(true);
    return results;
  }

  private static boolean isOwn(Memory memory) {
    return memory.space() == Space.PRIVATE && memory.bytes() != Memory.AT_LAUNCH;
  }

  private void checkInside(Access place) {
    if (!place.isSurelyInside()) {
      long last = Math.floorDiv(place.memory().bytes() - place.cell().bytes(), place.unit());
      check(
          last < 0 ? out.truth(false) : out.apply(Op.ULE, place.offset(), last),
          "accesses '" + place.memory().name() + "' outside its bounds",
          place.span());
    }
  }

  @Override
  protected Value load(Node.Load load) {
    Access place = get(load.place());
    Memory memory = place.memory();
    if (isOwn(memory)) {
      checkInside(place);
      return forwarded(place, guard, out.constant(place.cell().type(), 0));
    }
    if (memory.contents() != null && memory.bytes() / place.unit() <= MOST_ENTRIES) {
      checkInside(place);
      return entry(place);
    }
    Value value = null;
    for (Case way : cases(place)) {
      Access there = place.at(memory, way.offset());
      Value reached = out.apply(Op.AND, guard, way.holds());
      Value found = forwarded(there, reached, effects.read(there, reached));
      value = value == null ? found : out.select(way.holds(), found, value);
    }
    return requireNonNull(value);
  }

  private Value entry(Access place) {
    Value value = out.constant(place.cell().type(), 0);
    for (int i = 0; (long) i * place.unit() + place.cell().bytes() <= place.memory().bytes(); i++) {
      Value index = out.constant(Type.I32, i);
      Value entry = out.load(place.at(place.memory(), index));
      value = i == 0 ? entry : out.select(out.apply(Op.LE, index, place.offset()), entry, value);
    }
    return value;
  }

  private Value forwarded(Access place, Value reached, Value first) {
    Value value = first;
    for (Effects.Write store : stores.getOrDefault(place.memory(), List.of())) {
      if (mayMeet(store, place, reached)) {
        value =
            out.select(
                store.guard(),
                new Overlay(out).after(store.place(), store.value(), place, value),
                value);
      }
    }
    return value;
  }

  private static boolean mayMeet(Effects.Write store, Access place, Value reached) {
    if (store.place().isApartFrom(place)) {
      return false;
    }
    Map<Value, Boolean> facts = Builder.nearFacts(reached, true);
    return Builder.nearFacts(store.guard(), true).entrySet().stream()
        .allMatch(
            fact -> fact.getValue().equals(facts.getOrDefault(fact.getKey(), fact.getValue())));
  }

  @Override
  protected void store(Node.Store store) {
    Access place = get(store.place());
    if (isOwn(place.memory())) {
      checkInside(place);
      add(new Effects.Write(get(store.value()), place, guard));
      return;
    }
    for (Case way : cases(place)) {
      if (effects.isData(way.offset())) {
        throw Effects.refusal(
            place.span(),
            "the address of this store depends on data, and a PE cannot scatter to other PEs",
            "store at an index that is computed from ids and scalar arguments alone");
      }
      Value reached = out.apply(Op.AND, guard, way.holds());
      add(new Effects.Write(get(store.value()), place.at(place.memory(), way.offset()), reached));
    }
  }

  /** Joins a store with an earlier one to the same place, if none between them may meet that. */
  private void add(Effects.Write store) {
    List<Effects.Write> made =
        stores.computeIfAbsent(store.place().memory(), _ -> new ArrayList<>());
    for (int i = made.size() - 1; i >= 0; i--) {
      Effects.Write earlier = made.get(i);
      if (earlier.place().isSameAs(store.place())) {
        Value value = out.select(store.guard(), store.value(), earlier.value());
        Value either = out.apply(Op.OR, earlier.guard(), store.guard());
        made.set(i, new Effects.Write(value, earlier.place(), either));
        return;
      }
      if (mayMeet(earlier, store.place(), store.guard())) {
        break;
      }
    }
    made.add(store);
  }

  /** Returns the addresses that the data chooses among, or if they are many, the one as it is. */
  private List<Case> cases(Access place) {
    Case whole = new Case(out.truth(true), place.offset());
    List<Case> done = new ArrayList<>();
    Deque<Case> open = new ArrayDeque<>(List.of(whole));
    while (!open.isEmpty()) {
      Case next = open.pop();
      if (!effects.isData(next.offset())) {
        done.add(next);
        continue;
      }
      Value pivot = pivot(next.offset());
      if (pivot == null || done.size() + open.size() >= MOST_CASES) {
        return List.of(whole);
      }
      boolean isTruth = pivot.type() == Type.BOOL;
      Range range = isTruth ? Range.between(0, 1) : pivot.range();
      for (long k = 0; k <= range.high() - range.low(); k++) {
        Value constant = out.constant(pivot.type(), range.low() + k);
        Value holds =
            isTruth
                ? (k == 0 ? out.apply(Op.NOT, pivot) : pivot)
                : out.apply(Op.EQ, pivot, constant);
        open.add(
            new Case(
                out.apply(Op.AND, next.holds(), holds),
                effects.substituted(next.offset(), new HashMap<>(Map.of(pivot, constant)))));
      }
    }
    return done;
  }

  private @Nullable Value pivot(Value value) {
    if (value.type() == Type.BOOL
        || (value.type().isInteger()
            && Long.compareUnsigned(value.range().high() - value.range().low(), FEW) < 0)) {
      return value;
    }
    return ADDRESSING.contains(value.op())
        ? value.inputs().stream().filter(effects::isData).findFirst().map(this::pivot).orElse(null)
        : null;
  }
}
