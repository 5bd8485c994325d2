package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import org.jspecify.annotations.Nullable;

/**
 * A use of a macro, function or included file, within the uses that led to it.
 *
 * @param kind "macro", "function" or "file"
 */
record Expansion(String kind, String name, Span use, @Nullable Expansion outer) {
  /** A longer chain, which is recursion as a rule, shows this many uses and then the outermost. */
  private static final int SHOWN = 10;

  /** Adds a note for each use in a chain, innermost first. */
  static Diagnostic explain(Diagnostic diagnostic, @Nullable Expansion innermost, String lead) {
    Diagnostic explained = diagnostic;
    int index = 0;
    for (Expansion at = innermost; at != null; at = at.outer, index++) {
      if (index < SHOWN || at.outer == null) {
        String skipped = index > SHOWN ? " (" + (index - SHOWN) + " more lie between)" : "";
        explained =
            explained.withNote(at.use, lead + at.kind + " `" + at.name + "`, used here" + skipped);
      }
    }
    return explained;
  }
}
