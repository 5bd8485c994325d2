package dev.lockstep.studio.lang;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What an editor needs to know of one kind of file. The page and the language server share it. */
public interface Language {
  /** A word that may be typed, and what it means. */
  record Term(String name, String meaning) {}

  /** Returns the language of a file, by its extension. */
  static Optional<Language> of(String file) {
    String name = file.toLowerCase(Locale.ROOT);
    return Optional.ofNullable(
        switch (name.substring(name.lastIndexOf('.') + 1)) {
          case "vsm" -> new Vsm();
          case "qasm", "qinc" -> new Qasm();
          case "uc" -> new Uc();
          case "cl", "h" -> new OpenClC();
          default -> null;
        });
  }

  /** Keeps as many as anyone would read, errors first, and says how many more there are. */
  static List<Diagnostic> cutShort(List<Diagnostic> all) {
    int most = 200;
    if (all.size() <= most) {
      return all;
    }
    List<Diagnostic> sorted =
        all.stream().sorted(Comparator.comparing(Diagnostic::severity)).toList();
    String rest =
        "from here on, "
            + (all.size() - most)
            + " more findings are left out; `lockstep check` shows them";
    return Stream.concat(
            sorted.stream().limit(most),
            Stream.of(Diagnostic.warning(sorted.get(most).span(), "limit", rest)))
        .toList();
  }

  /**
   * Returns what is found in a source that can be read.
   *
   * @throws InputException with its mistakes, if it cannot
   */
  List<Diagnostic> check(Source source);

  /** Matches the words that can be completed, explained and followed. */
  Pattern words();

  /** Returns the language's own words, and those that the source defines. */
  List<Term> terms(Source source);

  /** Returns where a word gets its meaning, or an operand its value. */
  Optional<Span> definition(Source source, Span word);

  default Optional<String> explain(Source source, Span word) {
    String name = Words.text(word);
    return terms(source).stream()
        .filter(term -> term.name().equals(name))
        .map(Term::meaning)
        .findFirst();
  }

  /** Returns errors and warnings alike. */
  default List<Diagnostic> diagnose(Source source) {
    try {
      return check(source);
    } catch (InputException mistakes) {
      return mistakes.diagnostics();
    }
  }

  /** Returns the word that touches a column, counted from 0. */
  default Optional<Span> wordAt(Source source, int line, int column) {
    if (line < 1 || line > source.lineCount()) {
      return Optional.empty();
    }
    return words()
        .matcher(source.line(line))
        .results()
        .filter(word -> word.start() <= column && column <= word.end())
        .reduce((_, later) -> later)
        .map(word -> source.at(line, word.start(), word.end()));
  }
}
