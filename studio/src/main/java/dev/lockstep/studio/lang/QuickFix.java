package dev.lockstep.studio.lang;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Spelling;
import dev.lockstep.vc4.isa.Chip;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** An edit that carries out what a diagnostic advises: the text of a span is replaced. */
public record QuickFix(String title, Span span, String text) {
  private static final Pattern MEANT = Pattern.compile("did you mean [`']([^`']+)[`']");
  private static final Pattern NOPS = Pattern.compile("^insert (\\d+) nops? before");
  private static final Pattern MISSING = Pattern.compile("^expected '([;)\\]])'");
  private static final Pattern BRANCH = Pattern.compile("\\b(br[ar]|thrend)\\b");

  /** The QPU's rules that ask for a distance. One nop at a time mends them. */
  private static final Set<String> DISTANCES =
      Set.of("read-after-write", "rotate-after-write", "sfu-busy", "uniform-pointer", "tmu-noswap");

  /** Returns the fix of a diagnostic in a source, if it has one that needs no judgement. */
  public static Optional<QuickFix> of(Diagnostic diagnostic, Source source) {
    Span span = diagnostic.span();
    if (!span.file().equals(source.name()) || span.line() < 1 || span.line() > source.lineCount()) {
      return Optional.empty();
    }
    String advice = Objects.requireNonNullElse(diagnostic.fix(), "");
    return group(MEANT, diagnostic.message() + advice)
        .flatMap(meant -> respell(span, meant))
        .or(
            () ->
                group(NOPS, advice)
                    .map(count -> before(span, count.equals("1") ? "nop" : "nop/" + count)))
        .or(
            () ->
                group(MISSING, diagnostic.message())
                    .filter(_ -> span.start() == span.end())
                    .map(mark -> after(span, mark)))
        .or(
            () ->
                Optional.of(after(span, " $nowrite"))
                    .filter(_ -> advice.endsWith("add `$nowrite`")))
        .or(
            () ->
                Optional.of(before(span, "nop"))
                    .filter(
                        _ ->
                            DISTANCES.contains(diagnostic.rule())
                                && !isInDelaySlot(source, span.line())));
  }

  private static Optional<String> group(Pattern pattern, String text) {
    return pattern.matcher(text).results().findFirst().map(match -> match.group(1));
  }

  /** The span can hold more than the misspelt word. */
  private static Optional<QuickFix> respell(Span span, String meant) {
    return Pattern.compile("\\w+")
        .matcher(span.text())
        .region(span.start(), span.end())
        .results()
        .filter(
            word ->
                Spelling.nearest(word.group(), List.of(meant)).isPresent()
                    && !word.group().equals(meant))
        .findFirst()
        .map(
            word ->
                new QuickFix("Change to " + meant, part(span, word.start(), word.end()), meant));
  }

  private static QuickFix before(Span span, String line) {
    String indent =
        span.text().substring(0, span.text().length() - span.text().stripLeading().length());
    return new QuickFix("Insert " + line, part(span, 0, 0), indent + line + "\n");
  }

  private static QuickFix after(Span span, String text) {
    return new QuickFix("Add " + text.strip(), part(span, span.end(), span.end()), text);
  }

  private static Span part(Span span, int start, int end) {
    return new Span(span.file(), span.line(), span.text(), start, end);
  }

  /** There a new line would push another out of the slots. */
  private static boolean isInDelaySlot(Source source, int line) {
    return IntStream.iterate(line - 1, above -> above >= 1, above -> above - 1)
        .mapToObj(above -> source.line(above).replaceFirst("#.*", "").strip())
        .filter(code -> !code.isEmpty() && !code.startsWith(":"))
        .limit(Chip.BRANCH_DELAY_SLOTS)
        .anyMatch(code -> BRANCH.matcher(code).find());
  }
}
