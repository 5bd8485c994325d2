package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes what no effect depends on. */
public final class DeadCode {
  private final BitSet live = new BitSet();
  private final Set<Node> needed = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Node, Node> parents = new IdentityHashMap<>();
  private final Deque<Value> work = new ArrayDeque<>();

  /** By value: the node that makes it, and the values that a branch or a loop passes on as it. */
  private final @Nullable Node[] makers;

  private final Map<Value, List<Value>> sources = new HashMap<>();

  private DeadCode(int values) {
    makers = new Node[values];
  }

  public static Kernel remove(Kernel kernel) {
    DeadCode pass = new DeadCode(kernel.valueCount());
    kernel.body().walk(pass::index);
    while (!pass.work.isEmpty()) {
      Value value = pass.work.pop();
      pass.need(pass.makers[value.id()]);
      pass.sources.getOrDefault(value, List.of()).forEach(pass::use);
    }
    return new Kernel(
        kernel.signature(),
        kernel.memories(),
        pass.pruned(kernel.body(), List.of()),
        kernel.valueCount());
  }

  private void index(Node node) {
    if (node instanceof Value value) {
      makers[value.id()] = value;
      return;
    }
    node.results().forEach(result -> makers[result.id()] = node);
    for (Region region : node.regions()) {
      region.nodes().forEach(inner -> parents.put(inner, node));
    }
    if (node instanceof Node.Loop loop) {
      loop.carried().forEach(carried -> makers[carried.id()] = node);
    }
    Region.forEachMerge(node, sources::put);
    if (node instanceof Node.Load load ? load.place().isVolatile() : node.regions().isEmpty()) {
      need(node);
    }
  }

  private void need(@Nullable Node first) {
    for (Node node = first; node != null && needed.add(node); node = parents.get(node)) {
      (node instanceof Node.Loop loop ? List.of(loop.again()) : node.inputs()).forEach(this::use);
    }
  }

  private void use(Value value) {
    if (!value.isLeaf() && !live.get(value.id())) {
      live.set(value.id());
      work.push(value);
    }
  }

  private Region pruned(Region region, List<Value> results) {
    List<Node> nodes = new ArrayList<>();
    for (Node node : region.nodes()) {
      if (needed.contains(node)) {
        nodes.add(pruned(node));
      }
    }
    return new Region(nodes, kept(region.yields(), results), region.depth());
  }

  private Node pruned(Node node) {
    List<Value> results = node.results();
    if (node instanceof Node.If branch) {
      return new Node.If(
          branch.condition(),
          pruned(branch.then(), results),
          pruned(branch.otherwise(), results),
          kept(results, results));
    }
    if (node instanceof Node.Loop loop) {
      List<Value> carried = loop.carried();
      return new Node.Loop(
          kept(loop.inputs(), carried),
          kept(carried, carried),
          pruned(loop.body(), results),
          loop.again(),
          kept(loop.next(), carried),
          kept(results, results),
          loop.unroll(),
          loop.span());
    }
    return node;
  }

  /** Keeps the values whose counterparts are live. */
  private List<Value> kept(List<Value> values, List<Value> counterparts) {
    List<Value> kept = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (live.get(counterparts.get(i).id())) {
        kept.add(values.get(i));
      }
    }
    return kept;
  }
}
