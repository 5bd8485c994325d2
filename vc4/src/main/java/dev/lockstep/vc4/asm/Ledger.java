package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a pass is, how much it has done, and what it has found wrong. */
final class Ledger {
  /** Macros, functions, files, blocks and operators all count, as each takes room on the stack. */
  static final int MAX_DEPTH = 500;

  /** Statements, loop rounds and operators in one pass. */
  static final int MAX_STEPS = 20_000_000;

  private static final int MAX_WARNINGS = 200;

  /** Errors with their repeats in loops. */
  private static final int MAX_MISTAKES = 2000;

  final List<Diagnostic> warnings = new ArrayList<>();
  @Nullable Expansion expansion;
  int depth;

  /** Whether an address was guessed: then errors may go away, if the pass finds all its labels. */
  boolean hasGuessed;

  private final Diagnostics errors = new Diagnostics();
  private final Set<String> reported = new HashSet<>();
  private int steps;
  private int mistakes;
  private boolean overLimit;

  void step(Span at) {
    if (++steps > MAX_STEPS) {
      throw limit(at, "expanding the program takes more than " + MAX_STEPS + " steps");
    }
  }

  /** Goes one level deeper. The caller lowers {@link #depth} again unless it fails. */
  void descend(Span at) {
    step(at);
    if (++depth > MAX_DEPTH) {
      throw limit(
          at,
          "macros, functions, includes, blocks and operators nest more than "
              + MAX_DEPTH
              + " deep: does a recursion never end?");
    }
  }

  /** Makes an error after which nothing more is assembled. */
  InputException limit(Span at, String message) {
    overLimit = true;
    return Mistake.at(at, "limit", message);
  }

  boolean hasStopped() {
    return overLimit || mistakes >= MAX_MISTAKES || (errors.isFull() && !hasGuessed);
  }

  void error(Diagnostic error) {
    mistakes++;
    if (!errors.isFull() && isNew(error)) {
      errors.add(Expansion.explain(error, expansion, "in "));
    }
  }

  /** Throws the errors, if there are any, after the warnings that may explain them. */
  void throwIfWrong() {
    if (!errors.errors().isEmpty()) {
      throw new InputException(Stream.concat(warnings.stream(), errors.errors().stream()).toList());
    }
  }

  void warn(Span at, String rule, String message) {
    Diagnostic warning = Diagnostic.warning(at, rule, message);
    if (warnings.size() < MAX_WARNINGS && isNew(warning)) {
      warnings.add(Expansion.explain(warning, expansion, "in "));
    }
  }

  /** A mistake in a loop or a macro is told once for each outermost use, not for each round. */
  private boolean isNew(Diagnostic diagnostic) {
    Span outermost = diagnostic.span();
    for (Expansion at = expansion; at != null; at = at.outer()) {
      outermost = at.kind().equals("file") ? outermost : at.use();
    }
    return reported.add(diagnostic.span().position() + diagnostic.rule() + outermost.position());
  }
}
