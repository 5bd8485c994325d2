package dev.lockstep.compiler.ir;

import java.util.Map;

/** Finds the ranges of a loop's carried values. They take effect when the loop is next rebuilt. */
final class Induction {
  private Induction() {}

  /** Takes the conditions that hold whenever the loop goes on. */
  static void bound(Node.Loop loop, Map<Value, Boolean> facts) {
    for (int i = 0; i < loop.carried().size(); i++) {
      Value carried = loop.carried().get(i);
      Value next = loop.next().get(i);
      if (carried.type().isInteger()) {
        Range first = loop.inputs().get(i).range();
        Range later = Comparisons.bounded(next, facts);
        carried.narrow(first.union(later));
        Value step = loop.step(i);
        if (step != null) {
          carried.narrow(stepped(first, later, step.range(), Range.of(carried.type())));
        }
      }
    }
  }

  /** A counter that moves one way stays on that side of its start, unless a step can wrap. */
  private static Range stepped(Range first, Range later, Range step, Range any) {
    Range reach = first.union(later);
    boolean rises = step.low() >= 0 && reach.high() <= any.high() - step.high();
    boolean falls = step.high() <= 0 && reach.low() >= any.low() - step.low();
    return new Range(
        rises ? first.low() : any.low(),
        falls ? first.high() : any.high(),
        Math.min(first.zeros(), step.zeros()));
  }
}
