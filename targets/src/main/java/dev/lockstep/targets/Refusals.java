package dev.lockstep.targets;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses, at its line, what a target cannot do. */
public final class Refusals {
  /** Passes over a larger kernel would take seconds, only to find that no machine holds it. */
  private static final int MOST_OPERATIONS = 1 << 17;

  private Refusals() {}

  /** The statements by which a work-item depends on others, or on the host. */
  public enum Statement {
    BARRIER,
    SHUFFLE,
    ATOMIC,
    LOCAL_ACCESS,
    PRINTF
  }

  /** Why a target cannot do something, and what to write instead. */
  public record Reason(String message, String fix) {}

  public static InputException at(Span span, String message, String fix) {
    return new InputException(Diagnostic.error(span, "target", message).withFix(fix));
  }

  /** Returns a kernel that no pass has touched, unless it is too large for an emulated machine. */
  public static Kernel unlessHuge(Kernel lowered) {
    if (lowered.valueCount() > MOST_OPERATIONS) {
      throw at(
          lowered.signature().span(),
          "with its calls inlined, the kernel has more than " + MOST_OPERATIONS + " operations",
          "split it, or run it on --target cpu");
    }
    return lowered;
  }

  /** Refuses a kernel at the first statement that a target has a reason against. */
  public static void check(Kernel kernel, Map<Statement, Reason> lacking) {
    kernel
        .body()
        .walk(
            node -> {
              Access place = node.place();
              switch (node) {
                case Node.Barrier barrier -> refuse(barrier.span(), lacking.get(Statement.BARRIER));
                case Node.Shuffle shuffle -> refuse(shuffle.span(), lacking.get(Statement.SHUFFLE));
                case Node.Print print -> refuse(print.span(), lacking.get(Statement.PRINTF));
                case Node.Atomic atomic ->
                    refuse(atomic.place().span(), lacking.get(Statement.ATOMIC));
                default -> {}
              }
              if (place != null && place.memory().space() == Space.LOCAL) {
                refuse(place.span(), lacking.get(Statement.LOCAL_ACCESS));
              }
            });
  }

  private static void refuse(Span span, @Nullable Reason reason) {
    if (reason != null) {
      throw at(span, reason.message(), reason.fix());
    }
  }
}
