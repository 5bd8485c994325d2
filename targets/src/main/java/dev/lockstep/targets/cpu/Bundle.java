package dev.lockstep.targets.cpu;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Shapes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Loads, or stores, that together cover neighbouring cells for neighbouring work-items: a single
 * one with a step of 1, or one for each field of an array of {@code float2} or {@code float4}. They
 * move as whole vectors.
 *
 * @param fields in the order of their cells
 * @param lead the one in whose place all are done: the first load, or the last store
 */
record Bundle(List<Node> fields, Node lead) {
  private static final Set<Long> STEPS = Set.of(2L, 4L, 8L);

  static Bundle of(Node access) {
    return new Bundle(List.of(access), access);
  }

  Access place() {
    return place(lead);
  }

  private static Access place(Node access) {
    return requireNonNull(access.place());
  }

  boolean isLedBy(Node field) {
    return place(field).offset() == place().offset();
  }

  /** Returns which field the lead is. */
  int leadField() {
    return (int) (place().offset().addend() - place(fields.getFirst()).offset().addend());
  }

  /** Returns the bundle of each access of a region that is in one with several fields. */
  static IdentityHashMap<Node, Bundle> find(Region region, Shapes shapes, Storage storage) {
    IdentityHashMap<Node, Bundle> bundles = new IdentityHashMap<>();
    Map<Memory, List<Node>> runs = new HashMap<>();
    for (Node node : region.nodes()) {
      Access place = node.place();
      if (place == null || node instanceof Node.Atomic || place.isVolatile()) {
        runs.keySet().removeIf(_ -> !(node instanceof Value || node instanceof Node.Check));
        continue;
      }
      List<Node> run = runs.computeIfAbsent(place.memory(), _ -> new ArrayList<>());
      if (!run.isEmpty() && !continues(run.getLast(), node)) {
        run.clear();
      }
      run.add(node);
      long step = shapes.step(place.offset());
      if (STEPS.contains(step)
          && run.size() >= step
          && !place.cell().isNarrow()
          && storage.isDirect(place)) {
        complete(run.subList(run.size() - (int) step, run.size()), bundles);
      }
    }
    return bundles;
  }

  private static boolean continues(Node last, Node next) {
    Access a = place(last);
    Access b = place(next);
    return last.getClass() == next.getClass()
        && a.unit() == b.unit()
        && a.cell().bytes() == b.cell().bytes()
        && a.offset().withoutAddend() == b.offset().withoutAddend();
  }

  /** Makes a bundle of some accesses and takes them off their list, if they leave no gap. */
  private static void complete(List<Node> accesses, IdentityHashMap<Node, Bundle> bundles) {
    List<Node> fields =
        accesses.stream()
            .sorted(Comparator.comparingLong(access -> place(access).offset().addend()))
            .toList();
    long first = place(fields.getFirst()).offset().addend();
    if (IntStream.range(0, fields.size())
        .allMatch(i -> place(fields.get(i)).offset().addend() == first + i)) {
      Bundle bundle =
          new Bundle(
              fields,
              accesses.getFirst() instanceof Node.Load ? accesses.getFirst() : accesses.getLast());
      fields.forEach(field -> bundles.put(field, bundle));
      accesses.clear();
    }
  }
}
