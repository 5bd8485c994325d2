package dev.lockstep.targets.mncore2.effect;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Guards;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.AddressCases;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.core.Span;
import dev.lockstep.targets.Refusals;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects the {@link Effects} of a flat kernel. A load takes what the work-item's own stores may
 * have put at its place by selections, which also makes private arrays disappear. An access whose
 * address is one of a few, by the data, becomes one access for each.
 */
final class Forwarding extends Rewriter {
  /** A constant table up to this long is searched by selections. */
  private static final int MOST_ENTRIES = 64;

  final Effects effects = new Effects(out);
  private final Assumptions promised;
  private final Map<Memory, Stores> stores = new LinkedHashMap<>();
  private Value guard;

  Forwarding(Kernel flat) {
    super(flat, MnCore2Arithmetic.INSTANCE);
    promised = new Assumptions(flat, out.arithmetic());
    guard = out.truth(true);
  }

  @Override
  protected void body() {
    super.body();
    stores.forEach(
        (memory, made) ->
            effects.writes.addAll(memory.space() == Space.PRIVATE ? List.of() : made.all()));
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

      effects.promises.addAll(Guards.conjuncts(get(assume.holds())));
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
      check(
          out.apply(Op.ULT, place.offset(), place.places(place.memory().bytes())),
          Faults.outside(place),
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
    for (AddressCases.Case way : cases(place)) {
      Access there = place.at(memory, way.offset());
      Value reached = out.apply(Op.AND, guard, way.holds());
      Value found = forwarded(there, reached, effects.read(there, reached));
      value = value == null ? found : out.select(way.holds(), found, value);
    }
    return requireNonNull(value);
  }

  private Value entry(Access place) {
    Value value = out.constant(place.cell().type(), 0);
    for (int i = 0; i < place.places(place.memory().bytes()); i++) {
      Value index = out.constant(Type.I32, i);
      Value entry = out.load(place.at(place.memory(), index));
      value = i == 0 ? entry : out.select(out.apply(Op.LE, index, place.offset()), entry, value);
    }
    return value;
  }

  @Override
  protected void store(Node.Store store) {
    Access place = get(store.place());
    if (isOwn(place.memory())) {
      checkInside(place);
      stores(place.memory()).add(new Effects.Write(get(store.value()), place, guard));
      return;
    }
    for (AddressCases.Case way : cases(place)) {
      if (effects.isData(way.offset())) {
        throw Refusals.at(
            place.span(),
            "the address of this store depends on data, and a PE cannot scatter to other PEs",
            "store at an index that is computed from ids and scalar arguments alone");
      }
      Value reached = out.apply(Op.AND, guard, way.holds());
      stores(place.memory())
          .add(
              new Effects.Write(
                  get(store.value()), place.at(place.memory(), way.offset()), reached));
    }
  }

  /** Returns the addresses that the data chooses among, or if they are many, the one as it is. */
  private List<AddressCases.Case> cases(Access place) {
    return new AddressCases(effects.substitution(), effects::isData)
        .of(place.offset())
        .orElseGet(() -> new AddressCases.Case(out.truth(true), place.offset(), List.of()))
        .leaves(out);
  }

  private Stores stores(Memory memory) {
    return stores.computeIfAbsent(memory, _ -> new Stores(out));
  }

  private Value forwarded(Access place, Value reached, Value first) {
    Stores made = stores.get(place.memory());
    return made == null ? first : made.after(place, reached, first);
  }
}
