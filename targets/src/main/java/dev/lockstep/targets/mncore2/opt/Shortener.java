package dev.lockstep.targets.mncore2.opt;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.AsmReader;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.asm.Disassembler;
import dev.lockstep.mncore2.check.Checker;
import dev.lockstep.mncore2.check.HazardChecker;
import dev.lockstep.mncore2.check.Subject;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvWord;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.targets.mncore2.pack.Code;
import dev.lockstep.targets.mncore2.pack.Packed;
import dev.lockstep.targets.mncore2.pack.Packer;
import dev.lockstep.targets.mncore2.pack.UnpackableException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs a hand-written program anew. Its meaning is what it would do with enough nops between all
 * lines. See docs/mncore2-opt.md.
 */
public final class Shortener {
  /** The most words, other than nops, that are moved. Longer programs only have their nops set. */
  public static final int MAX_WORDS = 200_000;

  private final Source source;
  private final Program program;
  private final List<Program.Entry> entries;
  private final List<String> spelled;
  private final int[] nops;
  private final @Nullable Testcase testcase;
  private final boolean dropsWaits;

  private Shortener(Source source, Program program, @Nullable Testcase testcase, boolean contest) {
    this.source = source;
    this.program = program;
    this.testcase = testcase;
    entries = program.entries();
    spelled = Disassembler.inFull(program);
    nops = Spacing.nopsBefore(entries);
    dropsWaits = contest && waitsOnlyForItself();
  }

  /**
   * Returns a legal program that computes the same, and is no longer than a legal original.
   *
   * @param testcase if given, only its outputs need be the same, and otherwise all memory
   * @param contest whether MVs count as over when they are issued, so that waits for them can go
   * @throws InputException if the program has mistakes other than missing nops
   */
  public static Shortened shorten(
      Source given, @Nullable Testcase testcase, boolean contest, Budget budget) {
    Source source =
        AsmReader.reads(given)
            ? Source.of(given.name(), Disassembler.disassemble(AsmReader.read(given)).text())
            : given;
    Diagnostics hazards = new Diagnostics(Set.of(HazardChecker.RULE));
    Program program = Assembler.assemble(source, Assembler.Comments.KEEP, hazards);
    boolean legal = hazards.waived().isEmpty();
    String best = Spacing.respaced(source, program);
    if (legal && lines(best) >= lines(program)) {
      best =
          IntStream.rangeClosed(1, source.lineCount())
              .mapToObj(line -> source.line(line) + "\n")
              .collect(Collectors.joining());
    }
    String obstacle = null;
    try {
      String packed = new Shortener(source, program, testcase, contest).pack(budget);
      best = lines(packed) < lines(best) ? packed : best;
    } catch (UnpackableException unpackable) {
      obstacle = unpackable.getMessage();
    }
    // The assembler refuses a file with no statement.
    best += words(best).entries().isEmpty() ? "nop\n" : "";
    Program result = words(best);
    boolean races = !contest && Checker.hasRace(Subject.alone(result));
    return new Shortened(best, lines(program), lines(result), legal, races, obstacle);
  }

  private static int lines(Program program) {
    return program.peWords() + program.mvWords();
  }

  private static int lines(String text) {
    return lines(words(text));
  }

  /** Holds a text to all of the assembler's rules. */
  private static Program words(String text) {
    Source source = Source.of("<shortened>", text);
    return Assembler.assemble(source, 1, source.lineCount(), Assembler.Comments.DROP);
  }

  static boolean isWord(Statement statement) {
    return statement instanceof PeWord || statement instanceof MvWord;
  }

  /** Tells whether an MV of the program answers each wait, so that none is for the host. */
  private boolean waitsOnlyForItself() {
    Set<Integer> running = new HashSet<>();
    for (Program.Entry entry : entries) {
      Move move = entry.statement().move();
      int tag = entry.statement() instanceof PeWord word ? word.get(PeFields.WAIT_TAG) : 0;
      running.add(move == null ? 0 : move.tag());
      if (tag != 0 && !running.remove(tag)) {
        return false;
      }
    }
    return true;
  }

  /** Packs the stretches between debug statements, which must see the memory that they saw. */
  private String pack(Budget budget) {
    if (entries.stream().filter(entry -> !Spacing.isBareNop(entry.statement())).count()
        > MAX_WORDS) {
      throw new UnpackableException("it has more than " + MAX_WORDS + " words");
    }
    StringBuilder text = new StringBuilder();
    for (int line = 1; line <= source.lineCount() && isComment(source.line(line)); line++) {
      text.append(source.line(line)).append('\n');
    }
    int start = 0;
    for (int end = 0; end <= entries.size(); end++) {
      if (end < entries.size() && (testcase != null || isWord(entries.get(end).statement()))) {
        continue;
      }
      if (end > start) {
        text.append(pack(start, end, budget.part((double) (end - start) / entries.size())));
      }
      text.append(end < entries.size() ? source.line(entries.get(end).line()).strip() + "\n" : "");
      start = end + 1;
    }
    Source joined = Source.of("<shortened>", text + "nop/0\n");
    Diagnostics hazards = new Diagnostics(Set.of(HazardChecker.RULE));
    Program words = Assembler.assemble(joined, Assembler.Comments.KEEP, hazards);
    return hazards.waived().isEmpty()
        ? text.toString()
        : Spacing.respaced(Source.of(joined.name(), text.toString()), words);
  }

  private static boolean isComment(String line) {
    return line.substring(0, Assembler.codeEnd(line)).isBlank();
  }

  /**
   * With a testcase, the packer may choose the registers, with the author's schedule to fall back
   * on or free of it. Either can get stuck where the author's own registers are known to do.
   */
  private String pack(int start, int end, Budget budget) {
    List<Packed> results = new ArrayList<>();
    for (int way = 0; testcase != null && way < 2; way++) {
      Code code = fill(Survivors.outputsOf(testcase, program), start, end, way == 0);
      pack(code, budget.part(0.5)).ifPresent(results::add);
    }
    if (results.isEmpty()) {
      pack(fill(Survivors.everything(), start, end, true), budget).ifPresent(results::add);
    }
    return results.stream()
        .min(Comparator.comparingInt(Packed::lines))
        .orElseThrow(
            () -> new UnpackableException("the packer cannot repeat the way its steps are shared"))
        .text();
  }

  private Optional<Packed> pack(Code code, Budget budget) {
    try {
      return Optional.of(
          dropsWaits ? Packer.pack(code, true, budget) : Packer.packAsTagged(code, budget));
    } catch (InputException _) {
      return Optional.empty();
    }
  }

  private Code fill(Code code, int start, int end, boolean withSchedule) {
    int gap = 0;
    for (int i = start; i < end; i++) {
      Program.Entry entry = entries.get(i);
      Statement statement = entry.statement();
      gap += nops[i];
      if (statement.move() != null
          || (statement instanceof PeWord && !Spacing.isBareNop(statement))) {
        String written = source.line(entry.line());
        String comment =
            written.substring(Math.min(written.length(), Assembler.codeEnd(written) + 1));
        code.at(entry.span())
            .note(comment)
            .line(withoutWaits(spelled.get(i)), withSchedule ? gap : -1);
        gap = statement instanceof PeWord ? 1 : 0;
      }
    }
    return code;
  }

  private String withoutWaits(String line) {
    return (dropsWaits && (line.contains("wait") || line.startsWith("mv")))
        ? line.replaceFirst(" wait i\\w+|(?<=/n\\d{1,5})i\\p{XDigit}{2}", "")
        : line;
  }
}
