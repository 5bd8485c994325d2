package dev.lockstep.compiler.pass;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Takes accesses that do not change out of loops. A load goes before its loop, and a cell that a
 * loop keeps updating, as in {@code c[i] += ...}, lives in private memory meanwhile. Only what
 * every turn surely does is moved, so no access happens that would not have.
 */
final class LoopMemory extends Rewriter {
  private final Set<Node> hoisted = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Memory, Memory> standIns = new HashMap<>();

  LoopMemory(Kernel kernel, Arithmetic arithmetic) {
    super(kernel, arithmetic);
  }

  @Override
  protected List<Value> loop(Node.Loop loop) {
    List<Node> nodes = loop.body().all();
    if (nodes.stream().anyMatch(Reuse::ordersMemory)) {
      return super.loop(loop);
    }
    Map<Memory, List<Node>> accesses = new HashMap<>();
    for (Node node : nodes) {
      Access place = node.place();
      if (place != null) {
        accesses.computeIfAbsent(place.memory(), _ -> new ArrayList<>()).add(node);
      }
    }
    List<Access> kept = new ArrayList<>();
    for (Node node : loop.body().nodes()) {
      Access place = node.place();
      if (place == null || loop.defines(place.offset()) || standIns.containsKey(place.memory())) {
        continue;
      }
      List<Node> others = accesses.getOrDefault(place.memory(), List.of());
      if (others.stream().allMatch(other -> other instanceof Node.Load)) {
        node(node);
        hoisted.add(node);
      } else if (node instanceof Node.Store
          && others.stream().allMatch(other -> place.isSameAs(requireNonNull(other.place())))) {
        kept.add(place);
        standIns.put(
            place.memory(),
            out.memory(
                place.memory().name(), Space.PRIVATE, place.cell().bytes(), place.cell(), null));
        out.store(standIn(place), out.load(get(place)));
      }
    }
    List<Value> results = super.loop(loop);
    for (Access place : kept) {
      out.store(get(place), out.load(standIn(place)));
      standIns.remove(place.memory());
    }
    return results;
  }

  private Access standIn(Access place) {
    return place.at(
        requireNonNull(standIns.get(place.memory())), out.constant(place.offset().type(), 0));
  }

  @Override
  protected void node(Node node) {
    Access place = node.place();
    if (hoisted.contains(node)) {
      return;
    }
    if (place != null && standIns.containsKey(place.memory())) {
      set(node.results(), accessAt(node, standIn(place)));
    } else {
      super.node(node);
    }
  }
}
