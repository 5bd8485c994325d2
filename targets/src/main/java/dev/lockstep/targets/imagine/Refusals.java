package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;

/** What Imagine cannot do. */
final class Refusals {
  private Refusals() {}

  static InputException at(Span span, String message, String fix) {
    return new InputException(Diagnostic.error(span, "target", message).withFix(fix));
  }

  /** Refuses the statements that no launch could run. */
  static void check(Kernel kernel) {
    for (Node node : kernel.body().all()) {
      Access place = node.place();
      if (node instanceof Node.Barrier barrier) {
        throw at(
            barrier.span(),
            "Imagine has no barriers: only eight work-items run at a time",
            "exchange values with sub_group_shuffle");
      }
      if (node instanceof Node.Atomic atomic) {
        throw at(
            atomic.place().span(),
            "Imagine has no atomics: a kernel sees only streams",
            "write a result for each work-item");
      }
      if (place != null && place.memory().space() == Space.LOCAL) {
        throw at(
            place.span(),
            "Imagine's clusters share no memory",
            "use a private array, and sub_group_shuffle");
      }
      if (node instanceof Node.Print print) {
        throw at(print.span(), "Imagine has no printf", "store the values in a buffer");
      }
    }
  }

  static InputException unbounded(Span loop) {
    return at(
        loop,
        "a loop that moves through global memory is written out for Imagine's streams, and this one has no small bound",
        "count its turns up to a constant or an argument, or bound its limit with __builtin_assume");
  }
}
