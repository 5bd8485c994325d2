package dev.lockstep.studio.lang;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.parse.BuiltIns;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** OpenCL C. */
final class OpenClC implements Language {
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Pattern INCLUDE = Pattern.compile("^\\s*#\\s*include\\s*[\"<]([^\">]+)");
  private static final String KEYWORDS =
      """
      __kernel kernel | A function that the host can launch.
      __global global | Memory that all work-items share with the host.
      __local local | Memory that a work-group shares.
      __constant constant | Memory that is only read.
      __private private | A work-item's own memory.
      __builtin_assume | Promises that a condition holds, so that the compiler can use it.
      char uchar short ushort int uint long ulong | An integer type. With 2, 3, 4, 8 or 16 after it, a vector.
      float double | A floating-point type. With 2, 3, 4, 8 or 16 after it, a vector.
      """;

  @Override
  public List<Diagnostic> check(Source source) {
    Program.compile(source, Program.Options.NONE);
    return List.of();
  }

  @Override
  public Pattern words() {
    return WORD;
  }

  /** Returns the declarations that can be seen at a line, the innermost last. */
  private static List<Span> visible(Source source, int line) {
    List<Span> found = new ArrayList<>();
    for (Source file : Words.withIncludes(source, INCLUDE).reversed()) {
      found.addAll(Declarations.visible(file, file == source ? line : Integer.MAX_VALUE));
    }
    return found;
  }

  @Override
  public List<Term> terms(Source source) {
    List<Span> own =
        Words.withIncludes(source, INCLUDE).stream()
            .flatMap(file -> Declarations.all(file).stream())
            .toList();
    List<Term> builtIn =
        BuiltIns.names().stream()
            .map(name -> new Term(name, String.join("\n", BuiltIns.signatures(name))))
            .toList();
    return Stream.of(Words.terms(own), builtIn, Words.table(KEYWORDS))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Optional<String> explain(Source source, Span word) {
    return definition(source, word)
        .map(place -> place.text().strip())
        .or(() -> Language.super.explain(source, word));
  }

  @Override
  public Optional<Span> definition(Source source, Span word) {
    return visible(source, word.line()).reversed().stream()
        .filter(place -> Words.text(place).equals(Words.text(word)))
        .findFirst();
  }
}
