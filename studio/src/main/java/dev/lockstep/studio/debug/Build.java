package dev.lockstep.studio.debug;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What became of a text.
 *
 * @param verdict a line for the user
 * @param listing the code that a kernel was compiled to, in which the other parts count their lines
 * @param schedule is made on request, and is there even if the program has hazards
 */
public record Build(
    List<Diagnostic> diagnostics,
    Tone tone,
    String verdict,
    @Nullable Source listing,
    @Nullable Supplier<Schedule> schedule,
    @Nullable Debuggee debuggee) {
  /** Whether the verdict is good news. */
  public enum Tone {
    PLAIN,
    GOOD,
    BAD
  }

  public static Build failed(List<Diagnostic> diagnostics) {
    long errors =
        diagnostics.stream().filter(found -> found.severity() == Diagnostic.Severity.ERROR).count();
    return new Build(
        diagnostics, Tone.BAD, errors + (errors == 1 ? " error" : " errors"), null, null, null);
  }

  /** Describes a program for which nothing says what is right. */
  public static Build unjudged(
      List<Diagnostic> diagnostics,
      String size,
      Supplier<Schedule> schedule,
      @Nullable Debuggee debuggee) {
    boolean fails =
        diagnostics.stream().anyMatch(found -> found.severity() == Diagnostic.Severity.ERROR);
    return new Build(
        diagnostics,
        fails ? Tone.BAD : Tone.PLAIN,
        fails ? failed(diagnostics).verdict() : size,
        null,
        schedule,
        debuggee);
  }

  public Build compiledTo(Source code) {
    return new Build(
        diagnostics,
        tone,
        verdict + (debuggee == null ? "; to step it, give --global and each --arg" : ""),
        code,
        schedule,
        debuggee);
  }
}
