package dev.lockstep.targets.mncore2.map;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import org.jspecify.annotations.Nullable;

/** A kernel needs more than each PE working on what it holds, so another back end must take it. */
public final class NotElementWise extends RuntimeException {
  private final transient @Nullable Diagnostic advice;

  NotElementWise(Span span, String reason) {
    this(span, reason, null);
  }

  /** Takes a change that would make the kernel element-wise. */
  NotElementWise(Span span, String reason, @Nullable String fix) {
    super(span.position() + ": " + reason, null, false, false);
    advice = fix == null ? null : Diagnostic.error(span, "target", reason).withFix(fix);
  }

  /** Returns this as an error if it knows a fix, and otherwise the other back end's refusal. */
  public InputException orElse(InputException refusal) {
    return advice == null ? refusal : new InputException(advice);
  }
}
