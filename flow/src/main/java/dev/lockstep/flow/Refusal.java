package dev.lockstep.flow;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;

/** Errors in a flow's parameters, which come from no file. */
final class Refusal {
  private static final Span PLACE = Span.ofFile("<flow>");

  private Refusal() {}

  static InputException of(String rule, String message) {
    return new InputException(Diagnostic.error(PLACE, rule, message));
  }

  static InputException of(String rule, String message, String fix) {
    return new InputException(Diagnostic.error(PLACE, rule, message).withFix(fix));
  }
}
