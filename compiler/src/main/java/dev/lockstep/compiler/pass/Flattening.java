package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import java.util.List;

/**
 * Makes a kernel one straight line, for a machine that cannot branch. Both sides of a branch are
 * computed and a selection picks the result. A loop is written out until constants and ranges show
 * that no work-item goes on.
 *
 * <p>What has an effect or may fail keeps its condition: it becomes the only node on the true side
 * of a branch at the top level. A load that is passed over gives 0.
 */
public class Flattening extends Rewriter {
  /** The most turns of one loop that are written out. */
  public static final int MOST_TURNS = 4096;

  private static final int MOST_VALUES = Builder.MAX_VALUES / 4;

  /** Holds for the work-items that reach the node at hand. */
  private Value guard;

  public Flattening(Kernel kernel, Arithmetic arithmetic) {
    super(kernel, arithmetic);
    guard = out.truth(true);
  }

  /** The range of a counter holds only for work-items that are still in its loop. */
  @Override
  protected boolean keepsRanges() {
    return guard.is(1);
  }

  /** Tells whether a loop stays one, with a flat body. It keeps its condition as an effect does. */
  protected boolean keeps(Node.Loop loop) {
    return false;
  }

  @Override
  protected void node(Node node) {
    boolean dissolves = node instanceof Node.Loop loop ? !keeps(loop) : node instanceof Node.If;
    if (node instanceof Value || dissolves || guard.is(1) || isHarmless(node)) {
      super.node(node);
    } else if (node instanceof Node.Check check) {
      out.add(new Node.Check(ifReached(check.holds()), check.message(), check.span()));
    } else if (node instanceof Node.Assume assume) {
      out.add(new Node.Assume(ifReached(assume.holds())));
    } else {
      List<Value> results =
          out.branch(
              guard,
              () -> {
                super.node(node);
                return get(node.results());
              },
              () -> out.zeros(node.results()));
      set(node.results(), results);
    }
  }

  private boolean isHarmless(Node node) {
    return node instanceof Node.Load load && get(load.place()).isSurelyInside();
  }

  private Value ifReached(Value holds) {
    return out.apply(Op.OR, out.apply(Op.NOT, guard), get(holds));
  }

  @Override
  protected List<Value> branch(Node.If branch) {
    Value condition = get(branch.condition());
    if (condition.isConstant()) {
      return region(condition.is(1) ? branch.then() : branch.otherwise());
    }
    List<Value> then = under(condition, branch.then());
    return out.select(condition, then, under(out.apply(Op.NOT, condition), branch.otherwise()));
  }

  private List<Value> under(Value condition, Region region) {
    Value outer = guard;
    guard = out.apply(Op.AND, outer, condition);
    List<Value> yields = region(region);
    guard = outer;
    return yields;
  }

  @Override
  protected List<Value> loop(Node.Loop loop) {
    Value outer = guard;
    if (keeps(loop)) {
      guard = out.truth(true);
      List<Value> results = super.loop(loop);
      guard = outer;
      return results;
    }
    Value inside = out.truth(true);
    List<Value> carried = get(loop.inputs());
    List<Value> results = List.of();
    for (int turn = 0; !inside.is(0); turn++) {
      if (turn == MOST_TURNS || out.size() > MOST_VALUES) {
        throw endless(
            loop, turn == MOST_TURNS ? MOST_TURNS + " turns" : MOST_VALUES + " operations");
      }
      guard = out.apply(Op.AND, outer, inside);
      set(loop.carried(), carried);
      List<Value> yields = region(loop.body());
      results = turn == 0 ? yields : out.select(inside, yields, results);
      carried = get(loop.next());
      inside = out.apply(Op.AND, inside, get(loop.again()));
    }
    guard = outer;
    return results;
  }

  /** Refuses a loop that goes on beyond a limit. */
  protected InputException endless(Node.Loop loop, String limit) {
    return new InputException(
        Diagnostic.error(
                loop.span(),
                "target",
                "this machine cannot branch, so every turn of a loop is written out, and this"
                    + " loop has no bound within "
                    + limit)
            .withFix("count its turns up to a constant, or bound its limit with __builtin_assume"));
  }
}
