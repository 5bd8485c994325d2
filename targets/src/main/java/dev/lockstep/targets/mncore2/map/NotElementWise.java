package dev.lockstep.targets.mncore2.map;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;

/** A kernel needs more than each PE working on what it holds. */
public final class NotElementWise extends RuntimeException {
  private final transient Span span;

  NotElementWise(Span span, String reason) {
    super(reason, null, false, false);
    this.span = span;
  }

  /** Returns the error for a user, if there is no other way to compile the kernel. */
  public InputException refusal() {
    return new InputException(Diagnostic.error(span, "target", String.valueOf(getMessage())));
  }
}
