package dev.lockstep.measure.sweep;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.flow.Figures;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A sweep as one Python assignment, the format of Adrian Kummerlaender's results: {@code name =
 * [((size, (x, y), 'single', True, True), [rate, ...]), ...]}.
 */
public final class Records {
  private static final Pattern START =
      Pattern.compile("(?:(\\w+)\\s*=\\s*)?\\[(?=\\s*(\\(|\\]|$))");
  private static final Pattern COMMENT = Pattern.compile("#.*");
  private static final String WHOLE = "[1-9][0-9]{0,5}";
  private static final String SHAPE = "\\( " + WHOLE + "(?: , " + WHOLE + "){1,2} \\)";

  /** A blank stands for any number of them. */
  private static final Pattern RECORD =
      Pattern.compile(
          (" \\( \\( (%s|%s) , (%2$s) , ['\"](single|double)['\"] , (True|False) , (True|False) \\)"
                  + " , \\[([^\\[\\]()]*)\\] \\) ,? ")
              .formatted(WHOLE, SHAPE)
              .replace(" ", "\\s*+"));

  /** What is left of a record that lacks its end. */
  private static final Pattern BEGUN = Pattern.compile("\\s*+(\\([^\\]]*+(\\]\\s*+)?)?");

  private static final Pattern RATE =
      Pattern.compile("[0-9]{1,12}(\\.[0-9]*)?([eE][-+]?[0-9]{1,2})?");

  private final Source source;
  private final String text;

  private Records(Source source) {
    this.source = source;
    text =
        IntStream.rangeClosed(1, source.lineCount())
            .mapToObj(
                line -> COMMENT.matcher(source.line(line)).replaceFirst("").replace('\u00a0', ' '))
            .collect(Collectors.joining("\n"));
  }

  /**
   * Reads the records of a flow. A file that is cut off gives its whole records, and a warning.
   *
   * @throws InputException if it has none, or a malformed one
   */
  public static Results read(Source source, Consumer<Diagnostic> warnings) {
    return new Records(source).read(warnings);
  }

  private Results read(Consumer<Diagnostic> warnings) {
    Matcher start = START.matcher(text);
    if (!start.find()) {
      throw error(0, "expected a list of records");
    }
    List<Trial> trials = new ArrayList<>();
    int at = start.end();
    for (Matcher record = RECORD.matcher(text);
        record.region(at, text.length()).lookingAt();
        at = record.end()) {
      trials.add(trial(record));
    }
    String rest = text.substring(at);
    if (BEGUN.matcher(rest).matches()) {
      warnings.accept(
          Diagnostic.warning(
              place(at),
              "records",
              "the file breaks off after " + trials.size() + " whole records"));
    } else if (!rest.strip().equals("]")) {
      throw error(at, "expected a record, or the end of the list and of the file");
    }
    if (trials.isEmpty()) {
      throw error(at, "there is no whole record");
    }
    return new Results(
        start.group(1) == null ? source.name() : start.group(1),
        FlowSweep.UNIT,
        FlowSweep.PRECISION,
        0,
        trials);
  }

  private Trial trial(Matcher record) {
    Setting setting =
        new Setting(new LinkedHashMap<>())
            .with(FlowSweep.SIZE, numbers(record.group(1)))
            .with(FlowSweep.GROUP, numbers(record.group(2)))
            .with(FlowSweep.PRECISION, record.group(3))
            .with(FlowSweep.CSE, record.group(4).equals("True"))
            .with(FlowSweep.PADDING, record.group(5).equals("True"));
    List<String> rates = Stream.of(record.group(6).strip().split(",")).map(String::strip).toList();
    if (rates.isEmpty() || !rates.stream().allMatch(RATE.asMatchPredicate())) {
      throw error(record.start(6), "expected rates, with commas between them");
    }
    double cells = (double) FlowSweep.size(setting.get(FlowSweep.SIZE)).cells();
    return new Trial(
        setting,
        FlowSweep.work(setting, cells),
        rates.stream().map(Double::valueOf).toList(),
        null);
  }

  private static Object numbers(String literal) {
    List<Long> numbers =
        Pattern.compile(WHOLE)
            .matcher(literal)
            .results()
            .map(found -> Long.valueOf(found.group()))
            .toList();
    return numbers.size() == 1 ? numbers.getFirst() : numbers;
  }

  private Span place(int at) {
    int column = at - text.lastIndexOf('\n', at - 1) - 1;
    int line = 1 + (int) text.chars().limit(at).filter(c -> c == '\n').count();
    return line > source.lineCount() ? Span.ofFile(source.name()) : source.at(line, column, column);
  }

  private InputException error(int at, String message) {
    return new InputException(
        Diagnostic.error(place(at), "records", message)
            .withFix(
                "a flow's records look like name = [((128, (32, 1), 'single', True, True), [770, 782]), ...]"));
  }

  /**
   * Writes the trials that ran. A flow's rates of 10 or more are rounded, as the format has them.
   */
  public static void write(Results results, Writer out) throws IOException {
    boolean rounds = results.unit().equals(FlowSweep.UNIT);
    String name =
        results
            .name()
            .replaceAll("\\W+", "_")
            .replaceAll("^_|_$", "")
            .replaceAll("^(?![A-Za-z])", "on_");
    out.append(name).append(" = ");
    out.append(
        results.trials().stream()
            .filter(trial -> trial.failure() == null)
            .map(
                trial ->
                    "("
                        + literal(List.copyOf(trial.setting().values().values()))
                        + trial.rates().stream()
                            .map(
                                rate ->
                                    (rounds && rate >= 10)
                                        ? "" + Math.round(rate)
                                        : Figures.brief(rate))
                            .collect(Collectors.joining(", ", ", [", "])")))
            .collect(Collectors.joining(", ", "[", "]\n")));
  }

  private static String literal(Object value) {
    return switch (value) {
      case Boolean truth -> truth ? "True" : "False";
      case String words ->
          "'" + words.replaceAll("['\\\\]", "\\\\$0").replaceAll("\\p{Cntrl}", " ") + "'";
      case List<?> items ->
          items.stream()
              .map(Records::literal)
              .collect(Collectors.joining(", ", "(", items.size() == 1 ? ",)" : ")"));
      default -> value.toString();
    };
  }
}
