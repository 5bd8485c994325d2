package dev.lockstep.core;

import java.util.List;

/** What a machine's checker says of a program that assembles. */
public interface CheckResult {
  /** A checker may stop looking once it has this many errors, and likewise for warnings. */
  int ENOUGH = 200;

  /** Returns the errors and the warnings. */
  List<Diagnostic> diagnostics();

  /** Returns the length of the program in machine words. */
  int words();

  default long count(Diagnostic.Severity severity) {
    return diagnostics().stream().filter(found -> found.severity() == severity).count();
  }

  /** Tells whether the checker stopped looking for findings of a severity. */
  default boolean mayHaveMore(Diagnostic.Severity severity) {
    return count(severity) >= ENOUGH;
  }

  /** Returns all findings as warnings, for the tools that go on in spite of them. */
  default List<Diagnostic> asWarnings() {
    return diagnostics().stream().map(Diagnostic::asWarning).toList();
  }
}
