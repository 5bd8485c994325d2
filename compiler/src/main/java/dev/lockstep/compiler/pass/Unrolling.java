package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes out every turn of a loop whose count is constant, if the result is small or is asked for.
 */
final class Unrolling extends Rewriter {
  /**
   * Unrolling a loop over a private array lets the array become values, which is worth more code.
   */
  private static final int PRIVATE_FACTOR = 8;

  private static final int MOST_ON_REQUEST = 1 << 14;

  /** A request is only a hint, and must not take a kernel past the limit on its size. */
  private static final int LARGEST_FOR_REQUESTS = 1 << 16;

  private final int budget;
  private boolean changed;

  /** Takes the most nodes that a loop may turn into unasked. */
  Unrolling(Kernel kernel, Arithmetic arithmetic, int budget) {
    super(kernel, arithmetic);
    this.budget = budget;
  }

  boolean changed() {
    return changed;
  }

  @Override
  protected List<Value> loop(Node.Loop loop) {
    int turns = turns(loop, mostTurns(loop));
    if (turns == 0) {
      return super.loop(loop);
    }
    changed = true;
    List<Value> carried = get(loop.inputs());
    List<Value> yields = List.of();
    for (int turn = 0; turn < turns; turn++) {
      set(loop.carried(), carried);
      yields = region(loop.body());
      carried = get(loop.next());
    }
    return yields;
  }

  private int mostTurns(Node.Loop loop) {
    List<Node> nodes = loop.body().all();
    int size = Math.max(1, nodes.size());
    if (nodes.stream().anyMatch(node -> node instanceof Node.Barrier)) {
      return 1;
    }
    if (loop.unroll() > 0) {
      return out.size() > LARGEST_FOR_REQUESTS
          ? 1
          : Math.min(loop.unroll(), MOST_ON_REQUEST / size);
    }
    boolean indexesPrivate =
        nodes.stream()
            .map(Node::place)
            .anyMatch(
                place ->
                    place != null
                        && place.memory().space() == Space.PRIVATE
                        && loop.defines(place.offset()));
    boolean hasLoop = nodes.stream().anyMatch(node -> node instanceof Node.Loop);
    return (indexesPrivate ? PRIVATE_FACTOR * budget : hasLoop ? budget / PRIVATE_FACTOR : budget)
        / size;
  }

  /**
   * Runs the loop's counter, and returns its turns, or 0 if they are unknown or more than {@code
   * most}.
   */
  private int turns(Node.Loop loop, int most) {
    Map<Value, Value> known = new HashMap<>();
    List<Value> carried = get(loop.inputs());
    for (int turn = 1; turn <= most; turn++) {
      known.clear();
      for (int i = 0; i < carried.size(); i++) {
        known.put(loop.carried().get(i), carried.get(i));
      }
      for (Node node : loop.body().nodes()) {
        if (node instanceof Value value
            && value.inputs().stream()
                .allMatch(input -> evaluated(loop, known, input).isConstant())) {
          known.put(
              value,
              out.make(
                  value.op(),
                  value.type(),
                  value.inputs().stream()
                      .map(input -> evaluated(loop, known, input))
                      .toArray(Value[]::new)));
        }
      }
      Value again = evaluated(loop, known, loop.again());
      if (!again.is(1)) {
        return again.is(0) ? turn : 0;
      }
      carried = loop.next().stream().map(next -> evaluated(loop, known, next)).toList();
    }
    return 0;
  }

  /** Returns a constant, or some value that is not one. */
  private Value evaluated(Node.Loop loop, Map<Value, Value> known, Value old) {
    return loop.defines(old) ? known.getOrDefault(old, old) : get(old);
  }
}
