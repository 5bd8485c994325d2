package dev.lockstep.imagine.check;

import dev.lockstep.core.CheckResult;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.List;

/** What the rules have found so far. */
final class Breaches {
  private final List<Diagnostic> found = new ArrayList<>();

  private final int[] counts = new int[Diagnostic.Severity.values().length];

  /** Each severity has its own room, so that warnings never hide an error. */
  void add(Diagnostic finding) {
    if (counts[finding.severity().ordinal()]++ < CheckResult.ENOUGH) {
      found.add(finding);
    }
  }

  void error(Span span, String rule, String message) {
    add(Diagnostic.error(span, rule, message));
  }

  void error(Span span, String rule, String message, Span other, String note) {
    add(Diagnostic.error(span, rule, message).withNote(other, note));
  }

  List<Diagnostic> all() {
    return List.copyOf(found);
  }
}
