package dev.lockstep.studio.lang;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.check.HazardChecker;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** MN-Core 2's assembly. It has no names, so an operand's definition is the line that wrote it. */
final class Vsm implements Language {
  private static final Pattern WORD = Pattern.compile("\\$\\w*|\\w+");
  private static final Pattern MEMORY =
      Pattern.compile("\\$(l{0,2})([rstmnbcpd])(t?)(\\d*)(v(\\d*))?\\w*");
  private static final Pattern MASK = Pattern.compile("\\$l*imr(\\d+)\\w*");
  private static final List<String> WIDTHS = List.of("a word", "a long word", "two long words");

  @Override
  public List<Diagnostic> check(Source source) {
    return MnCore2.check(source).diagnostics();
  }

  @Override
  public Pattern words() {
    return WORD;
  }

  @Override
  public List<Term> terms(Source source) {
    return VsmTerms.ALL;
  }

  @Override
  public Optional<String> explain(Source source, Span word) {
    String text = Words.text(word);
    return Language.super
        .explain(source, word)
        .or(() -> Optional.of(MEMORY.matcher(text)).filter(Matcher::matches).map(Vsm::describe))
        .or(
            () ->
                Language.super.explain(
                    source, new Span("", 0, text, 0, text.replaceFirst("\\d.*", "").length())));
  }

  private static Memory memory(Matcher operand) {
    return Stream.of(Memory.values())
        .filter(memory -> memory.letters().equals(operand.group(2)))
        .findFirst()
        .orElseThrow();
  }

  private static String describe(Matcher operand) {
    Memory memory = memory(operand);
    String where = memory + (operand.group(4).isEmpty() ? "" : ", address " + operand.group(4));
    if (memory == Memory.T || !Memory.DATA.contains(memory)) {
      return where
          + ". Each "
          + memory.level()
          + " has its own, of "
          + memory.size()
          + (memory == Memory.T ? " words: four a cycle." : " long words.");
    }
    String stride =
        operand.group(5) == null
            ? ", the same in all four cycles."
            : operand.group(6).isEmpty()
                ? ", and the next in each cycle."
                : ", " + operand.group(6) + " words further in each cycle.";
    return where
        + (operand.group(3).isEmpty() ? "" : " plus T")
        + ": "
        + WIDTHS.get(operand.group(1).length())
        + stride;
  }

  @Override
  public Optional<Span> definition(Source source, Span word) {
    List<Program.Entry> entries;
    try {
      entries =
          Assembler.assemble(
                  source, Assembler.Comments.DROP, new Diagnostics(Set.of(HazardChecker.RULE)))
              .entries();
    } catch (InputException _) {
      return Optional.empty();
    }
    List<Program.Entry> steps =
        entries.reversed().stream()
            .filter(entry -> entry.line() <= word.line() && entry.statement() instanceof PeWord)
            .toList();
    if (steps.isEmpty() || steps.getFirst().line() != word.line()) {
      return Optional.empty();
    }
    Predicate<Step> writes = writer(Words.text(word), decode(steps.getFirst()));
    return steps.stream()
        .filter(entry -> entry.line() < word.line() && writes.test(decode(entry)))
        .findFirst()
        .map(Program.Entry::span);
  }

  private static Step decode(Program.Entry entry) {
    return ((PeWord) entry.statement()).decode();
  }

  /** Returns a test for the steps that write what an operand of a step reads. */
  private static Predicate<Step> writer(String operand, Step reader) {
    Matcher mask = MASK.matcher(operand);
    if (mask.matches()) {
      return step ->
          step.flagStore() != null
              && step.flagStore().access().addresses()[0] == reader.mask().entry();
    }
    Matcher place = MEMORY.matcher(operand);
    if (Input.ALL.stream()
        .anyMatch(input -> input.isForward() && operand.startsWith("$" + input.spelling()))) {
      return step -> step.flow() == Step.Flow.NORMAL;
    }
    Set<Integer> read = new HashSet<>();
    reader.reads().stream()
        .filter(access -> place.matches() && access.memory() == memory(place))
        .flatMap(Vsm::cells)
        .forEach(read::add);
    return step ->
        !read.isEmpty()
            && step.stores().stream()
                .map(Step.Store::access)
                .filter(access -> access.memory() == memory(place))
                .flatMap(Vsm::cells)
                .anyMatch(read::contains);
  }

  private static Stream<Integer> cells(Step.Access access) {
    return IntStream.of(access.addresses())
        .flatMap(
            address ->
                IntStream.range(0, access.words()).map(word -> (address & -access.words()) + word))
        .boxed();
  }
}
