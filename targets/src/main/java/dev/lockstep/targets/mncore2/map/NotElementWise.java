package dev.lockstep.targets.mncore2.map;

import dev.lockstep.core.Span;

/** A kernel needs more than each PE working on what it holds, so another back end must take it. */
public final class NotElementWise extends RuntimeException {
  NotElementWise(Span span, String reason) {
    super(span.position() + ": " + reason, null, false, false);
  }
}
