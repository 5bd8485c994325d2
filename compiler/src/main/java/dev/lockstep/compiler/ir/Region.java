package dev.lockstep.compiler.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Nodes in the order that they run. Their values are visible to later nodes and inside those.
 *
 * @param depth how many branches and loops it is inside
 */
public record Region(List<Node> nodes, List<Value> yields, int depth) {
  public Region yielding(List<Value> values) {
    return new Region(nodes, values, depth);
  }

  /** Visits every node, before those inside it. */
  public void walk(Consumer<Node> visitor) {
    for (Node node : nodes) {
      walk(node, visitor);
    }
  }

  /** Visits a node and all inside it. */
  public static void walk(Node node, Consumer<Node> visitor) {
    visitor.accept(node);
    for (Region region : node.regions()) {
      region.walk(visitor);
    }
  }

  /** Returns every node, before those inside it. */
  public List<Node> all() {
    List<Node> all = new ArrayList<>();
    walk(all::add);
    return all;
  }

  /** Returns a node's inputs, and what its regions hand back to it. */
  public static List<Value> uses(Node node) {
    if (node.regions().isEmpty()) {
      return node.inputs();
    }
    List<Value> uses = new ArrayList<>(node.inputs());
    for (Region region : node.regions()) {
      uses.addAll(region.yields());
    }
    if (node instanceof Node.Loop loop) {
      uses.add(loop.again());
      uses.addAll(loop.next());
    }
    return uses;
  }

  /** Visits each result and carried value of a branch or a loop, with the values that it may be. */
  public static void forEachMerge(Node node, BiConsumer<Value, List<Value>> visitor) {
    if (node instanceof Node.Loop loop) {
      for (int i = 0; i < loop.carried().size(); i++) {
        visitor.accept(loop.carried().get(i), List.of(loop.inputs().get(i), loop.next().get(i)));
      }
    }
    for (int i = 0; !node.regions().isEmpty() && i < node.results().size(); i++) {
      visitor.accept(
          node.results().get(i),
          List.of(
              node.regions().getFirst().yields().get(i), node.regions().getLast().yields().get(i)));
    }
  }

  /** Returns the values that a node, or any inside it, takes from outside it. */
  public static List<Value> imports(Node node) {
    List<Value> imports = new ArrayList<>();
    int inside = node.regions().isEmpty() ? Integer.MAX_VALUE : node.regions().getFirst().depth();
    walk(
        node,
        inner ->
            uses(inner).stream().filter(value -> value.depth() < inside).forEach(imports::add));
    return imports;
  }
}
