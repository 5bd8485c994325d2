package dev.lockstep.bench.scoreboard;

import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.mncore2.tensor.Placement;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a file of problems, whose format is in docs/mncore2-chip.md. */
final class ProblemTable {
  private static final Pattern NAME = Pattern.compile("\\$(\\w+)");
  private static final List<String> KEYS =
      List.of("kernel", "define", "global", "in", "out", "atol", "published", "official");

  private final Path path;
  private final Map<String, String> names = new HashMap<>();
  private final List<Map<String, List<String>>> problems = new ArrayList<>();

  private ProblemTable(Path path) {
    this.path = path;
  }

  static List<Entry> read(Path path) {
    ProblemTable table = new ProblemTable(path);
    Source source = Source.read(path);
    for (int line = 1; line <= source.lineCount(); line++) {
      table.add(source.at(line), source.line(line).replaceFirst("#.*", "").strip());
    }
    return table.problems.stream().map(table::entry).toList();
  }

  private void add(Span span, String text) {
    String[] parts =
        NAME.matcher(text)
            .replaceAll(name -> Matcher.quoteReplacement(names.getOrDefault(name.group(1), "?")))
            .split("\\s+", 2);
    String key = parts[0];
    if (text.isEmpty() || text.equals("version 1")) {
      return;
    }
    if (key.equals("let")) {
      String[] definition = parts[1].split("\\s+", 2);
      names.put(definition[0], definition[1]);
      return;
    }
    if (key.equals("problem")) {
      problems.add(new HashMap<>());
    } else if (!KEYS.contains(key) || problems.isEmpty() || parts.length < 2) {
      throw new InputException(
          Diagnostic.error(span, "problems", "expected `problem`, then lines out of " + KEYS));
    }
    problems.getLast().computeIfAbsent(key, _ -> new ArrayList<>()).add(parts[1]);
  }

  private Entry entry(Map<String, List<String>> lines) {
    List<String> title = words(lines, "problem");
    List<String> kernel = words(lines, "kernel");
    List<Placement> outputs =
        lines.getOrDefault("out", List.of()).stream().map(Placement::parse).toList();
    int[] global = words(lines, "global").stream().mapToInt(Integer::parseInt).toArray();
    Placement first = outputs.getFirst();
    return new Entry(
        title.get(0),
        title.get(1),
        String.join(" ", title.subList(2, title.size())),
        path.resolveSibling(kernel.getFirst()),
        kernel.size() > 1 ? kernel.get(1) : null,
        words(lines, "define"),
        global.length > 0
            ? Grid.of(global)
            : Grid.of(Tensor.size(first.layout().shape(), first.span())),
        lines.getOrDefault("in", List.of()).stream().map(ProblemTable::input).toList(),
        outputs,
        new Tolerance(words(lines, "atol").stream().mapToDouble(Double::parseDouble).sum(), 0),
        words(lines, "published").stream().map(Integer::valueOf).toList(),
        words(lines, "official").stream().findFirst().orElse(null));
  }

  private static List<String> words(Map<String, List<String>> lines, String key) {
    String separator = key.equals("global") ? "," : "\\s+";
    return lines.getOrDefault(key, List.of()).stream()
        .flatMap(line -> Stream.of(line.split(separator, -1)))
        .toList();
  }

  private static Entry.Input input(String line) {
    String[] halves = line.split(" : ", 2);
    String[] draw = (halves[1] + " 0 0").split("\\s+", -1);
    return new Entry.Input(
        Placement.parse(halves[0]),
        Entry.Draw.valueOf(draw[0].toUpperCase(Locale.ROOT)),
        Double.parseDouble(draw[1]),
        Double.parseDouble(draw[2]));
  }
}
