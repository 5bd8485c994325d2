package dev.lockstep.studio.mncore2;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.check.Checker;
import dev.lockstep.mncore2.check.Findings;
import dev.lockstep.mncore2.check.HazardChecker;
import dev.lockstep.mncore2.check.Subject;
import dev.lockstep.mncore2.emu.State;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.MvWord;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.judge.Judge;
import dev.lockstep.mncore2.judge.Mismatch;
import dev.lockstep.mncore2.judge.TensorPlaces;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.mncore2.judge.Verdict;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.studio.debug.ArrayView;
import dev.lockstep.studio.debug.Build;
import dev.lockstep.studio.debug.Debuggee;
import dev.lockstep.studio.debug.Format;
import dev.lockstep.studio.debug.Launched;
import dev.lockstep.studio.debug.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Assembles, checks and judges MN-Core 2 programs for the page. */
public final class MnCore2Builds {
  private static final int OUTPUT_LINES = 5000;

  private MnCore2Builds() {}

  /**
   * Builds a program, inside a testcase if there is one.
   *
   * @throws InputException if it has other mistakes than hazards
   */
  public static Build of(Source source, @Nullable Testcase testcase) {
    Program program;
    try {
      program = Assembler.assemble(source);
    } catch (InputException mistakes) {
      return withHazards(source, mistakes);
    }
    Predicate<Statement> isWord =
        statement -> statement instanceof PeWord || statement instanceof MvWord;
    Subject subject = testcase == null ? Subject.alone(program) : testcase.around(program, isWord);
    Findings findings = Checker.check(subject);
    Supplier<Schedule> schedule = () -> MnCore2Schedule.of(program, findings);
    if (testcase == null) {
      Debuggee debuggee =
          new Debuggee(
              new MnCore2().load(program),
              MnCore2Display.DISPLAY,
              List.of(),
              () -> output(program));
      return Build.unjudged(findings.diagnostics(), score(program), schedule, debuggee);
    }
    MnCore2 chip = new MnCore2().load(new Program(subject.entries().subList(0, subject.first())));
    chip.run();
    chip.load(
        new Program(
            subject.entries().stream()
                .skip(subject.first())
                .filter(entry -> !(entry.statement() instanceof DebugGet))
                .toList()));
    try {
      Verdict verdict = Judge.standard().judge(testcase, source);
      Debuggee debuggee =
          new Debuggee(chip, MnCore2Display.DISPLAY, arrays(testcase, verdict.mismatches()), null);
      return new Build(
          findings.diagnostics(),
          verdict.accepted() ? Build.Tone.GOOD : Build.Tone.BAD,
          verdict.summary(),
          null,
          schedule,
          debuggee);
    } catch (InputException fault) {
      return Build.unjudged(
          fault.diagnostics(),
          "",
          schedule,
          new Debuggee(chip, MnCore2Display.DISPLAY, arrays(testcase, List.of()), null));
    }
  }

  /** Shows a kernel's code, with the chip that its target has loaded if there is one. */
  public static Build compiled(Source listing, @Nullable Launched launched) {
    Program program = Assembler.assemble(listing);
    Supplier<Schedule> schedule =
        () -> MnCore2Schedule.of(program, Checker.check(Subject.alone(program)));
    return Build.unjudged(
            List.of(),
            score(program),
            schedule,
            launched == null ? null : launched.shownBy(MnCore2Display.DISPLAY))
        .compiledTo(listing);
  }

  private static String score(Program program) {
    return "score " + (program.peWords() + program.mvWords());
  }

  private static Build withHazards(Source source, InputException mistakes) {
    List<Diagnostic> errors = mistakes.diagnostics();
    if (!errors.stream().allMatch(error -> error.rule().equals(HazardChecker.RULE))) {
      throw mistakes;
    }
    Supplier<Schedule> schedule =
        () -> {
          Program program =
              Assembler.assemble(
                  source, Assembler.Comments.DROP, new Diagnostics(Set.of(HazardChecker.RULE)));
          return MnCore2Schedule.of(program, Checker.check(Subject.alone(program)))
              .withHazards(errors);
        };
    return Build.unjudged(errors, "", schedule, null);
  }

  private static List<String> output(Program program) {
    List<String> lines = new ArrayList<>();
    MnCore2 chip = new MnCore2().load(program);
    chip.onDump(
        line -> {
          if (lines.size() <= OUTPUT_LINES) {
            lines.add(
                lines.size() < OUTPUT_LINES ? line.text() : "... `lockstep run` shows the rest");
          }
        });
    try {
      chip.run();
    } catch (InputException _) {
      // The timeline shows the fault, and the lines before it are still of use.
    }
    return lines;
  }

  private static List<ArrayView> arrays(Testcase testcase, List<Mismatch> mismatches) {
    return TensorPlaces.of(testcase).stream().map(tensor -> array(tensor, mismatches)).toList();
  }

  private static ArrayView array(TensorPlaces tensor, List<Mismatch> mismatches) {
    List<Integer> shape = IntStream.of(tensor.values().shape()).boxed().toList();
    List<Integer> wrong = new ArrayList<>();
    for (Mismatch mismatch : mismatches) {
      if (mismatch.output() == tensor.output()) {
        wrong.add(
            IntStream.range(0, shape.size())
                .reduce(0, (sum, axis) -> sum * shape.get(axis) + mismatch.index().get(axis)));
      }
    }
    return new ArrayView(
        tensor.title(),
        _ -> shape,
        MnCore2Display.format(tensor.values().type()),
        position ->
            Optional.ofNullable(tensor.places()[position])
                .map(place -> element(tensor, position, place)),
        wrong);
  }

  private static ArrayView.Element element(
      TensorPlaces tensor, int position, TensorPlaces.Place place) {
    ElementType type = tensor.values().type();
    long value = tensor.values().elements()[position];
    String expected =
        type.kind() == ElementType.Kind.FLOAT
            ? Format.floatText(Double.longBitsToDouble(value), type.bits())
            : type.show(value);
    // A PE's cell is a word, and so half of the long word whose lanes the testcase counts.
    int lanes =
        (place.memory().level() == Level.PE ? Math.max(Integer.SIZE, type.bits()) : Long.SIZE)
            / type.bits();
    Cell cell =
        new Cell(
            State.of(place.memory()).name(), place.unit(), place.address() + place.lane() / lanes);
    return new ArrayView.Element(cell, place.lane() % lanes, tensor.output() < 0 ? null : expected);
  }
}
