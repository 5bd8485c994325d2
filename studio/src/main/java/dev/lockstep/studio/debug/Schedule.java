package dev.lockstep.studio.debug;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the units do in each word of a program.
 *
 * @param summary what limits the program, in a sentence
 */
public record Schedule(List<String> units, List<Column> columns, String summary) {
  /** What is remarkable about a word. */
  public enum Mark {
    NONE,
    NEEDED_NOP,
    SPARE_NOP,
    STALL,
    HAZARD
  }

  /**
   * One word.
   *
   * @param work for each unit, or nothing where it is idle
   * @param related the other lines that the note is about
   */
  public record Column(
      Span span, List<String> work, Mark mark, String note, List<Integer> related) {
    public Column(Span span, List<String> work) {
      this(span, work, Mark.NONE, "", List.of());
    }

    public Column marked(Mark other, String why, List<Integer> lines) {
      return new Column(span, work, other, why, lines);
    }
  }

  /** Marks the words of the lines that have errors. */
  public Schedule withHazards(List<Diagnostic> diagnostics) {
    Map<Integer, Diagnostic> byLine = new HashMap<>();
    diagnostics.stream()
        .filter(found -> found.severity() == Diagnostic.Severity.ERROR)
        .forEach(found -> byLine.putIfAbsent(found.span().line(), found));
    return new Schedule(
        units,
        columns.stream().map(column -> marked(column, byLine.get(column.span().line()))).toList(),
        summary);
  }

  private static Column marked(Column column, @Nullable Diagnostic error) {
    return (error == null || !error.span().file().equals(column.span().file()))
        ? column
        : column.marked(
            Mark.HAZARD,
            error.message(),
            error.notes().stream().map(note -> note.span().line()).toList());
  }
}
