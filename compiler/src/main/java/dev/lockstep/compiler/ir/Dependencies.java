package dev.lockstep.compiler.ir;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Lists what values are made from. */
public final class Dependencies {
  private Dependencies() {}

  /** Returns some values and all their operands, direct or not, each after its own. */
  public static List<Value> of(Collection<Value> roots) {
    return of(roots, Value::inputs);
  }

  /** Does the same with a function that tells which operands count. */
  public static List<Value> of(Collection<Value> roots, Function<Value, List<Value>> operands) {
    Set<Value> order = new LinkedHashSet<>();
    roots.forEach(root -> visit(root, operands, order));
    return List.copyOf(order);
  }

  private static void visit(Value value, Function<Value, List<Value>> operands, Set<Value> order) {
    if (!order.contains(value)) {
      operands.apply(value).forEach(operand -> visit(operand, operands, order));
      order.add(value);
    }
  }
}
