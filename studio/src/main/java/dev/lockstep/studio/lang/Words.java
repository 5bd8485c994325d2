package dev.lockstep.studio.lang;

import dev.lockstep.core.Fence;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Small things that all languages do with text. */
final class Words {
  private static final int MOST_INCLUDES = 64;

  private Words() {}

  static String text(Span word) {
    return word.text().substring(word.start(), word.end());
  }

  /** Returns the first group of each match of a pattern, line by line. */
  static List<Span> find(Source source, Pattern pattern) {
    List<Span> found = new ArrayList<>();
    Matcher matcher = pattern.matcher("");
    for (int line = 1; line <= source.lineCount(); line++) {
      for (matcher.reset(source.line(line)); matcher.find(); ) {
        found.add(source.at(line, matcher.start(1), matcher.end(1)));
      }
    }
    return found;
  }

  /** Returns a source, then the files beside it that it includes, directly or not. */
  static List<Source> withIncludes(Source source, Pattern include) {
    List<Source> sources = new ArrayList<>(List.of(source));
    Set<Path> seen = new HashSet<>();
    for (int i = 0; i < sources.size() && i < MOST_INCLUDES; i++) {
      for (Span name : find(sources.get(i), include)) {
        try {
          Path file = Path.of(name.file()).resolveSibling(text(name)).normalize();
          if (Fence.hasFile(file) && seen.add(file)) {
            sources.add(Source.read(file));
          }
        } catch (InputException | InvalidPathException _) {
          // The diagnostics say what is wrong with it.
        }
      }
    }
    return sources;
  }

  /** Of the places with a word's text, picks the last one before it, or else the first. */
  static Optional<Span> nearest(List<Span> places, Span word) {
    List<Span> named = places.stream().filter(place -> text(place).equals(text(word))).toList();
    return named.reversed().stream()
        .filter(place -> place.file().equals(word.file()) && place.line() <= word.line())
        .findFirst()
        .or(() -> named.stream().findFirst());
  }

  /** Makes terms of the lines that define them, one for each name. */
  static List<Language.Term> terms(List<Span> definitions) {
    Map<String, Language.Term> terms = new LinkedHashMap<>();
    definitions.forEach(
        place ->
            terms.putIfAbsent(text(place), new Language.Term(text(place), place.text().strip())));
    return List.copyOf(terms.values());
  }

  /** Reads a table whose rows have some names, a bar, and what they mean. */
  static List<Language.Term> table(String rows) {
    return rows.lines()
        .map(row -> row.split(" *\\| ", 2))
        .flatMap(
            cells -> Stream.of(cells[0].split(" ")).map(name -> new Language.Term(name, cells[1])))
        .toList();
  }

  /** Spells a constant's name as words. */
  static String plain(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
