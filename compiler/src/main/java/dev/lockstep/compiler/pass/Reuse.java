package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Replaces a load by the value that was last loaded from its place or stored there. */
final class Reuse extends Rewriter {
  /** The most places of one memory that are remembered, which keeps the pass linear. */
  private static final int MOST = 64;

  private Map<Memory, List<Known>> known = new HashMap<>();

  private record Known(Access place, Value value) {}

  Reuse(Kernel kernel, Arithmetic arithmetic) {
    super(kernel, arithmetic);
  }

  /** Tells whether other work-items' stores may become visible at a node. */
  static boolean ordersMemory(Node node) {
    Access place = node.place();
    return node instanceof Node.Barrier
        || node instanceof Node.Atomic
        || (place != null && place.isVolatile());
  }

  @Override
  protected void node(Node node) {
    if (ordersMemory(node)) {
      known.clear();
    }
    super.node(node);
  }

  @Override
  protected Value load(Node.Load load) {
    Access place = get(load.place());
    for (Known earlier : known.getOrDefault(place.memory(), List.of())) {
      if (earlier.place().isSameAs(place)) {
        return earlier.value();
      }
    }
    Value value = out.load(place);
    remember(place, value, _ -> true);
    return value;
  }

  @Override
  protected void store(Node.Store store) {
    Access place = get(store.place());
    out.store(place, get(store.value()));
    remember(
        place,
        out.wrap(place.cell(), get(store.value())),
        earlier -> earlier.place().isApartFrom(place));
  }

  private void remember(Access place, Value value, Predicate<Known> stays) {
    Stream<Known> older = known.getOrDefault(place.memory(), List.of()).stream().filter(stays);
    known.put(
        place.memory(),
        Stream.concat(Stream.of(new Known(place, value)), older).limit(MOST).toList());
  }

  @Override
  protected List<Value> branch(Node.If branch) {
    List<Value> results =
        out.branch(
            get(branch.condition()),
            () -> apart(() -> region(branch.then())),
            () -> apart(() -> region(branch.otherwise())));
    forget(branch);
    return results;
  }

  @Override
  protected List<Value> loop(Node.Loop loop) {
    forget(loop);
    return apart(() -> super.loop(loop));
  }

  /** What a region learns is not visible after it. */
  private List<Value> apart(Supplier<List<Value>> body) {
    Map<Memory, List<Known>> before = known;
    known = new HashMap<>(before);
    List<Value> results = body.get();
    known = before;
    return results;
  }

  private void forget(Node construct) {
    Region.walk(
        construct,
        node -> {
          if (ordersMemory(node)) {
            known.clear();
          } else if (node instanceof Node.Store store) {
            known.remove(store.place().memory());
          }
        });
  }
}
