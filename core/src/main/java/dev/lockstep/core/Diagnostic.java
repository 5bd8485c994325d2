package dev.lockstep.core;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mistake in a user's input.
 *
 * @param rule a short, stable name for the kind of mistake
 * @param notes the other places involved, such as the write that a read follows too closely
 * @param fix what mends it
 */
public record Diagnostic(
    Severity severity,
    Span span,
    String rule,
    String message,
    List<Note> notes,
    @Nullable String fix) {
  /** An error stops the tool, and a warning does not. */
  public enum Severity {
    ERROR,
    WARNING
  }

  /** A second place, and its part in the mistake. */
  public record Note(Span span, String message) {}

  /** Lines are cut to this many characters around the caret: generated ones can be huge. */
  private static final int EXCERPT_WIDTH = 160;

  public static Diagnostic error(Span span, String rule, String message) {
    return new Diagnostic(Severity.ERROR, span, rule, message, List.of(), null);
  }

  public static Diagnostic warning(Span span, String rule, String message) {
    return error(span, rule, message).asWarning();
  }

  public Diagnostic asWarning() {
    return new Diagnostic(Severity.WARNING, span, rule, message, notes, fix);
  }

  /** Adds a note after those that it has. */
  public Diagnostic withNote(Span other, String note) {
    List<Note> longer = Stream.concat(notes.stream(), Stream.of(new Note(other, note))).toList();
    return new Diagnostic(severity, span, rule, message, longer, fix);
  }

  public Diagnostic withFix(@Nullable String advice) {
    return new Diagnostic(severity, span, rule, message, notes, advice);
  }

  /** Renders the diagnostic for a terminal, with the source lines and carets under them. */
  public String render() {
    StringBuilder out = new StringBuilder();
    appendPlace(
        out,
        span,
        (severity == Severity.ERROR ? "error: " : "warning: ")
            + shorten(message)
            + " ["
            + rule
            + "]");
    for (Note note : notes) {
      appendPlace(out, note.span(), "note: " + note.message());
    }
    if (fix != null) {
      out.append("  fix: ").append(printable(shorten(fix))).append('\n');
    }
    return out.toString();
  }

  private static void appendPlace(StringBuilder out, Span span, String heading) {
    out.append(printable(span.position() + ": " + heading)).append('\n');
    if (span.text().isBlank()) {
      return;
    }
    int from = span.end() > EXCERPT_WIDTH ? Math.max(0, span.start() - EXCERPT_WIDTH / 2) : 0;
    int to = Math.min(span.text().length(), from + EXCERPT_WIDTH);
    String number = Integer.toString(span.line());
    out.append("  ").append(number).append(" | ");
    out.append(printable(span.text().substring(from, to))).append('\n');
    out.append(" ".repeat(number.length() + 2)).append(" | ");
    out.append(" ".repeat(span.start() - from));
    out.append("^".repeat(Math.max(1, Math.min(span.end(), to) - span.start()))).append('\n');
  }

  /** Messages quote the input, which can be a token of any length. */
  private static String shorten(String text) {
    int limit = 2 * EXCERPT_WIDTH;
    return text.length() <= limit ? text : text.substring(0, limit) + "...";
  }

  /** Keeps a file's control characters from acting on the terminal. */
  private static String printable(String text) {
    return text.replace('\t', ' ').replaceAll("\\p{Cc}", "?");
  }
}
