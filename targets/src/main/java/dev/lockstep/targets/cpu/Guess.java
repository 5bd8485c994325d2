package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.compiler.pass.Shapes;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes a stage for the usual case, in which a condition is the same in all lanes. It has none of
 * the masks and selections that hang on the condition, and so needs fewer registers too. It tests
 * its guess before it has any effect, and leaves a vector that proves it wrong to the general
 * stage.
 */
final class Guess extends Rewriter {
  /** The message of the check that tests the guess. */
  static final String WRONG = "guessed wrong";

  /** Fewer selections and masked accesses do not repay compiling a second method. */
  private static final int LEAST_SAVED = 8;

  private final Value condition;
  private final boolean truth;

  private Guess(Kernel stage, Value condition, boolean truth) {
    super(stage, Arithmetic.IEEE);
    this.condition = condition;
    this.truth = truth;
  }

  /**
   * Guesses the condition that most hangs on. The usual case is taken to be the one with more work.
   */
  static Optional<Kernel> of(Kernel stage) {
    Shapes shapes = new Shapes(stage, 0);
    Map<Value, Long> saved = new LinkedHashMap<>();
    boolean hadEffect = false;
    for (Node node : stage.body().nodes()) {
      if (node instanceof Value value && value.type() == Type.BOOL) {
        if (!hadEffect && shapes.isVarying(value)) {
          saved.put(value, 0L);
        }
      } else if (node instanceof Node.If
          || (node instanceof Value value && value.op() == Op.SELECT)) {
        saved.computeIfPresent(node.inputs().getFirst(), (_, sum) -> sum + weight(node));
      }
      hadEffect |= count(node, Guess::isEffect) > 0;
    }
    return saved.entrySet().stream()
        .filter(entry -> entry.getValue() >= LEAST_SAVED)
        .max(Map.Entry.comparingByValue())
        .stream()
        .flatMap(best -> Stream.of(true, false).map(t -> new Guess(stage, best.getKey(), t).run()))
        .max(Comparator.comparingInt(guessed -> guessed.body().all().size()));
  }

  private static boolean isEffect(Node node) {
    return node instanceof Node.Store || node instanceof Node.Atomic || node instanceof Node.Print;
  }

  private static long weight(Node node) {
    return node.results().size() + count(node, inner -> inner.place() != null);
  }

  private static long count(Node node, Predicate<Node> counts) {
    return new Region(List.of(node), List.of(), 0).all().stream().filter(counts).count();
  }

  @Override
  protected Value operation(Value old) {
    Value value = super.operation(old);
    if (old != condition) {
      return value;
    }
    out.add(
        new Node.Check(truth ? value : out.apply(Op.NOT, value), WRONG, kernel.signature().span()));
    return out.truth(truth);
  }
}
