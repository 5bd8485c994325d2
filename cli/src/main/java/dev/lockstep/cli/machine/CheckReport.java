package dev.lockstep.cli.machine;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Terminal;
import dev.lockstep.core.CheckResult;
import dev.lockstep.core.Diagnostic.Severity;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** What {@code check} prints and returns, which is the same for every machine but for details. */
public final class CheckReport {
  /** A generated program can repeat one mistake on every line. */
  private static final int SHOWN_OF_EACH_RULE = 50;

  private CheckReport() {}

  /** Returns a command's own options, and those of every {@code check}. */
  public static List<Option> optionsWith(Option own) {
    return List.of(own, Flags.STRICT, Flags.JSON);
  }

  /**
   * Prints the findings and their summary, and tells whether the program passes.
   *
   * @param text the machine's own lines above the summary
   * @param members adds the machine's own members to the JSON object
   */
  public static boolean print(
      CheckResult result,
      Supplier<String> text,
      UnaryOperator<Json> members,
      CommandLine line,
      Terminal terminal) {
    if (line.hasOption(Flags.JSON)) {
      members
          .apply(new Json().with(result.diagnostics()).with("words", result.words()))
          .print(terminal.out());
    } else {
      Map<String, Integer> counts = new TreeMap<>();
      terminal.report(
          result.diagnostics().stream()
              .filter(
                  found ->
                      counts.merge(found.severity() + found.rule(), 1, Integer::sum)
                          <= SHOWN_OF_EACH_RULE)
              .toList());
      terminal.out().append(text.get()).append(summary(result));
    }
    return line.hasOption(Flags.STRICT)
        ? result.diagnostics().isEmpty()
        : result.count(Severity.ERROR) == 0;
  }

  private static String summary(CheckResult result) {
    return "words: "
        + result.words()
        + "; errors: "
        + tally(result, Severity.ERROR)
        + "; warnings: "
        + tally(result, Severity.WARNING)
        + "\n";
  }

  private static String tally(CheckResult result, Severity severity) {
    Map<String, Integer> counts = new TreeMap<>();
    result.diagnostics().stream()
        .filter(found -> found.severity() == severity)
        .forEach(found -> counts.merge(found.rule(), 1, Integer::sum));
    StringJoiner rules = new StringJoiner(", ", " (", ")").setEmptyValue("");
    counts.forEach(
        (rule, count) ->
            rules.add(
                count
                    + " "
                    + rule
                    + (count > SHOWN_OF_EACH_RULE
                        ? " with " + SHOWN_OF_EACH_RULE + " shown"
                        : "")));
    return result.count(severity) + (result.mayHaveMore(severity) ? " or more" : "") + rules;
  }
}
