package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.Arrays;

/**
 * Finds how values differ between work-items that run together: not at all, by a constant step from
 * each to the next, or in any way. It speaks of the work-items that reach a value at the same time,
 * so a counter is uniform inside a loop that they leave at different turns, and not after it.
 */
public final class Shapes {
  /** The dimension for a whole work-group, whose items follow no single step. */
  public static final int GROUP = -1;

  private static final long VARYING = Long.MIN_VALUE;
  private static final long UNKNOWN = Long.MAX_VALUE;

  private final int dimension;
  private final long[] steps;
  private boolean changed;

  /** Analyses the work-items along one dimension, or {@link #GROUP}. */
  public Shapes(Kernel kernel, int dimension) {
    this.dimension = dimension;
    steps = new long[kernel.valueCount()];
    Arrays.fill(steps, UNKNOWN);
    do {
      changed = false;
      kernel.body().nodes().forEach(this::visit);
    } while (changed);
  }

  public boolean isUniform(Value value) {
    return step(value) == 0;
  }

  public boolean isVarying(Value value) {
    return step(value) == VARYING;
  }

  /**
   * Returns by how much a 32-bit integer that is not varying grows from one work-item to the next.
   */
  public long step(Value value) {
    if (value.op() == Op.GLOBAL_ID || value.op() == Op.LOCAL_ID) {
      return dimension == GROUP ? VARYING : value.number() == dimension ? 1 : 0;
    }
    return value.isLeaf() ? 0 : steps[value.id()];
  }

  private void meet(Value value, long step) {
    long old = steps[value.id()];
    long met = (old == UNKNOWN || old == step) ? step : step == UNKNOWN ? old : VARYING;
    changed |= met != old;
    steps[value.id()] = met;
  }

  private void visit(Node node) {
    if (node instanceof Value value) {
      meet(value, operation(value));
    } else if (node instanceof Node.Load load) {
      meet(
          load.result(),
          (isUniform(load.place().offset()) && load.place().memory().space() != Space.PRIVATE)
              ? 0
              : VARYING);
    } else if (node instanceof Node.Atomic || node instanceof Node.Shuffle) {
      meet(node.results().getFirst(), VARYING);
    } else if (!node.regions().isEmpty()) {
      merge(node);
      node.regions().forEach(region -> region.nodes().forEach(this::visit));
      merge(node);
      if (!isUniform(node instanceof Node.Loop loop ? loop.again() : node.inputs().getFirst())) {
        node.results().forEach(result -> meet(result, VARYING));
      }
    }
  }

  private void merge(Node node) {
    Region.forEachMerge(
        node, (result, sources) -> sources.forEach(source -> meet(result, step(source))));
  }

  private long operation(Value value) {
    boolean uniform = true;
    boolean linear = value.type() == Type.I32;
    for (Value input : value.inputs()) {
      uniform &= isUniform(input);
      linear &= !isVarying(input);
    }
    if (uniform || !linear) {
      return uniform ? 0 : VARYING;
    }
    long first = step(value.operand(0));
    Value last = value.inputs().getLast();
    return switch (value.op()) {
      case ADD -> (int) (first + step(last));
      case SUB -> (int) (first - step(last));
      case MUL -> last.isConstant() ? (int) (first * last.bits()) : VARYING;
      case SELECT -> step(value.operand(1)) == step(last) ? step(last) : VARYING;
      default -> VARYING;
    };
  }
}
