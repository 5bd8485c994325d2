package dev.lockstep.studio.lang;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.asm.Includes;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The QPU's assembly, in vc4asm's dialect. */
final class Qasm implements Language {
  private static final Pattern WORD = Pattern.compile("(?:(?<![\\w)\\]])\\.)?\\w+");
  private static final Pattern INCLUDE = Pattern.compile("^\\s*\\.include\\s+[\"<]([^\">]+)");
  private static final Pattern DEFINITION =
      Pattern.compile(
          "^\\s*(?:\\.(?:l?set|l?const|equ|define|macro|func|rep|foreach)\\s+|:{1,2}|(?=\\w+:))(\\w+)");
  private static final Pattern NUMBERED_LABEL = Pattern.compile("(\\d+)f");

  @Override
  public List<Diagnostic> check(Source source) {
    // An included file makes sense only in its place.
    return source.name().endsWith(".qinc") ? List.of() : VideoCore4.check(source).diagnostics();
  }

  @Override
  public Pattern words() {
    return WORD;
  }

  private static List<Span> definitions(Source source) {
    return Words.withIncludes(source, INCLUDE).stream()
        .flatMap(file -> Words.find(file, DEFINITION).stream())
        .toList();
  }

  @Override
  public List<Term> terms(Source source) {
    List<Span> standard =
        Words.find(Includes.STANDARD, DEFINITION).stream()
            .filter(name -> !Words.text(name).startsWith("vc4_"))
            .toList();
    return Stream.of(Words.terms(definitions(source)), QasmTerms.ALL, Words.terms(standard))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Optional<Span> definition(Source source, Span word) {
    Matcher forwards = NUMBERED_LABEL.matcher(Words.text(word));
    if (forwards.matches()) {
      return Words.find(source, DEFINITION).stream()
          .filter(
              label -> label.line() > word.line() && Words.text(label).equals(forwards.group(1)))
          .findFirst();
    }
    return Words.nearest(definitions(source), word);
  }
}
