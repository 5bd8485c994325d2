package dev.lockstep.imagine.check;

import dev.lockstep.core.CheckResult;
import dev.lockstep.core.Diagnostic;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What can be said of a listing without running it, in the order of its lines. */
public record Findings(List<Diagnostic> diagnostics, int words) implements CheckResult {
  public Findings {
    diagnostics =
        diagnostics.stream().sorted(Comparator.comparingInt(found -> found.span().line())).toList();
  }

  /** Adds what was found in the text. */
  public Findings with(List<Diagnostic> more) {
    return new Findings(Stream.concat(more.stream(), diagnostics.stream()).toList(), words);
  }
}
