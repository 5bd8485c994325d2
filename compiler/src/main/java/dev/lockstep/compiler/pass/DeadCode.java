package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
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
  private final Deque<Value> work = new ArrayDeque<>();

  /** The statements that stay. An operation stays if it is live. */
  private final Set<Node> needed = Collections.newSetFromMap(new IdentityHashMap<>());

  /** By result, the statement that gives it. */
  private final @Nullable Node[] makers;

  /** The values that a branch or a loop passes on as a result or a carried value. */
  private final Map<Value, List<Value>> sources = new HashMap<>();

  private DeadCode(int values) {
    makers = new Node[values];
  }

  public static Kernel remove(Kernel kernel) {
    DeadCode pass = new DeadCode(kernel.valueCount());
    pass.index(kernel.body());
    while (!pass.work.isEmpty()) {
      pass.follow(pass.work.pop());
    }
    return new Kernel(
        kernel.signature(),
        kernel.memories(),
        pass.pruned(kernel.body(), List.of()),
        kernel.valueCount());
  }

  /** Needs the statements that have an effect or hold one, and tells whether there are any. */
  private boolean index(Region region) {
    boolean any = false;
    for (Node node : region.nodes()) {
      if (!(node instanceof Value) && index(node)) {
        need(node);
        any = true;
      }
    }
    return any;
  }

  private boolean index(Node statement) {
    for (Value result : statement.results()) {
      makers[result.id()] = statement;
    }
    if (statement.regions().isEmpty()) {
      return !(statement instanceof Node.Load load) || load.place().isVolatile();
    }
    Region.forEachMerge(statement, sources::put);
    boolean hasEffect = false;
    for (Region region : statement.regions()) {
      hasEffect |= index(region);
    }
    return hasEffect;
  }

  /** What is live inside a branch or a loop is so for the sake of one that is needed already. */
  private void follow(Value value) {
    if (value.op() != Op.RESULT) {
      use(value.inputs());
      return;
    }
    Node maker = makers[value.id()];
    if (maker != null) {
      need(maker);
    }
    use(sources.getOrDefault(value, List.of()));
  }

  private void need(Node statement) {
    if (needed.add(statement)) {
      use(statement instanceof Node.Loop loop ? List.of(loop.again()) : statement.inputs());
    }
  }

  private void use(List<Value> values) {
    for (int i = 0; i < values.size(); i++) {
      Value value = values.get(i);
      if (!value.isLeaf() && !live.get(value.id())) {
        live.set(value.id());
        work.push(value);
      }
    }
  }

  private Region pruned(Region region, List<Value> results) {
    List<Node> nodes = new ArrayList<>();
    for (Node node : region.nodes()) {
      if (node instanceof Value value ? live.get(value.id()) : needed.contains(node)) {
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
