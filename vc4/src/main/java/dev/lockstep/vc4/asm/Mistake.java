package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.core.Spelling;
import java.util.Collection;

/** Makes the exceptions that abandon one statement. */
final class Mistake {
  private Mistake() {}

  static InputException at(Span span, String rule, String message) {
    return new InputException(Diagnostic.error(span, rule, message));
  }

  static InputException expected(Span span, String wanted, Value found) {
    return at(span, "type", "expected " + wanted + ", not " + found.kind());
  }

  static InputException unknown(Span span, String what, String name, Collection<String> known) {
    return new InputException(
        Diagnostic.error(span, "unknown-name", "unknown " + what + " `" + name + "`")
            .withFix(
                Spelling.nearest(name, known.stream().sorted().toList())
                    .map(near -> "did you mean `" + near + "`?")
                    .orElse(null)));
  }
}
