package dev.lockstep.imagine.asm;

import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Shows a listing with a row for each instruction and a column for each unit that it uses. It reads
 * only the text, so operations that Lockstep does not know are shown too.
 */
public final class Disassembler {
  private static final String NUMBER = "instr";
  private static final int WIDEST_CELL = 60;
  private static final int MOST_COLUMNS = 128;

  /** Units come by their numbers, then the streams. */
  private final Map<String, Integer> widths =
      new TreeMap<>(
          Comparator.comparingInt(
                  (String column) ->
                      List.of("in", "MC").indexOf(column.substring(0, Math.min(2, column.length())))
                          & 3)
              .thenComparing(column -> !column.startsWith("U"))
              .thenComparingInt(String::length)
              .thenComparing(Comparator.naturalOrder()));

  /** A directive is a row of one cell that has no column. */
  private final List<Map<String, String>> rows = new ArrayList<>();

  private Disassembler() {}

  public static String disassemble(Listing listing) {
    Disassembler table = new Disassembler();
    List<Line> lines = listing.entries().stream().map(Listing.Entry::line).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i) instanceof Line.Head head) {
        int end = i + 1;
        while (end < lines.size() && !(lines.get(end) instanceof Line.Head)) {
          end++;
        }
        table.row(head, lines.subList(i + 1, end));
      } else if (lines.get(i) instanceof Line.Directive directive) {
        table.rows.add(Map.of("", directive.text().replaceFirst(":?,$", "")));
      }
    }
    if (table.widths.isEmpty() || table.widths.size() > MOST_COLUMNS) {
      throw Names.mistake(
          Span.ofFile(listing.source().name()),
          "syntax",
          "a table needs an instruction, and at most " + MOST_COLUMNS + " units");
    }
    return table.text();
  }

  private void row(Line.Head head, List<Line> lines) {
    Map<String, String> row = new HashMap<>();
    rows.add(row);
    add(row, NUMBER, "", Integer.toString(head.number()));
    for (Line line : lines) {
      if (line instanceof Line.Issue issue && !issue.opcode().equals("NONE")) {
        String detail =
            issue
                .field("SP_BASE")
                .or(() -> issue.field("VALUE"))
                .map(value -> " " + value)
                .orElse("");
        add(row, issue.unit(), " + ", issue.opcode() + detail + stage(line));
      }
      line.field("UCRF_RD").ifPresent(register -> add(row, "MC", " ", "uc" + register));
    }
    for (Line line : lines) {
      if (line instanceof Line.Move(String to, String from, var _)) {
        String variable = line.field("VAR").orElse("?");
        if (from.startsWith("IN:") || to.startsWith("OUT:")) {
          add(row, to.startsWith("OUT:") ? to : from, " ", variable + stage(line));
        } else if (from.contains(":OUT:") && !from.startsWith("RF:")) {
          add(row, from.substring(0, from.indexOf(':')), " ", "> " + variable);
        }
      }
    }
  }

  private static String stage(Line line) {
    return line.field("STAGE")
        .filter(stage -> !stage.equals("0"))
        .map(stage -> " @" + stage)
        .orElse("");
  }

  private void add(Map<String, String> row, String column, String joint, String text) {
    String cell = row.containsKey(column) ? row.get(column) + joint + text : text;
    row.put(column, cell.substring(0, Math.min(cell.length(), WIDEST_CELL)));
    widths.merge(
        column, Math.min(WIDEST_CELL, Math.max(column.length(), cell.length())), Math::max);
  }

  private String text() {
    StringBuilder text = new StringBuilder(line(column -> column));
    for (Map<String, String> row : rows) {
      text.append(
          row.containsKey("") ? row.get("") + "\n" : line(column -> row.getOrDefault(column, "")));
    }
    return text.toString().replaceAll("[\\p{Cc}&&[^\n]]", "?");
  }

  private String line(UnaryOperator<String> cells) {
    StringJoiner line = new StringJoiner(" | ");
    widths.forEach(
        (column, width) -> {
          String cell = cells.apply(column);
          line.add(cell + " ".repeat(Math.max(0, width - cell.length())));
        });
    return line.toString().stripTrailing() + "\n";
  }
}
