package dev.lockstep.studio.vc4;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.studio.debug.Schedule;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.check.Checker;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.Program;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Unit;
import dev.lockstep.vc4.timing.Costs;
import dev.lockstep.vc4.timing.Profile;
import dev.lockstep.vc4.timing.Stall;
import dev.lockstep.vc4.timing.Tally;
import dev.lockstep.vc4.timing.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Charts a QPU program's words, with the stalls that the timing model finds in a run. */
final class Vc4Schedule {
  private static final List<String> UNITS = List.of("ADD", "MUL", "Signal", "File A", "File B");
  private static final long TIMED_INSTRUCTIONS = 5_000_000;

  /** No rule of the pipeline reaches over more words. */
  private static final int REACH = 2;

  private final Program program;
  private final long cycles;
  private final List<Schedule.Column> columns = new ArrayList<>();

  private Vc4Schedule(Program program, long cycles) {
    this.cycles = cycles;
    this.program = program;
  }

  /** Takes a machine on which the program is launched, if it can be. */
  static Schedule of(Assembly assembly, @Nullable VideoCore4 launched) {
    Map<Object, Tally> tallies = new HashMap<>();
    String summary = "Give the options of a launch to see its stalls.";
    long cycles = 1;
    if (launched != null) {
      Emulator emulator = launched.emulator().fork();
      Timing timing = Timing.of(emulator, Costs.PI_1);
      String extent = run(emulator);
      Profile profile = timing.profile();
      profile.lines().forEach(line -> tallies.put(key(line.span()), line.tally()));
      cycles = profile.total().cycles();
      summary =
          String.format(
              Locale.ROOT,
              "%s %,d cycles on a Raspberry Pi 1. Stalls are summed over the QPUs.",
              extent,
              profile.cycles());
    }
    Vc4Schedule chart = new Vc4Schedule(assembly.program(), cycles);
    for (int index = 0; index < assembly.program().words().length; index++) {
      // A line that makes many words has one tally, which the first of them shows.
      chart.add(
          index,
          assembly.isData(index),
          tallies.remove(key(assembly.program().spans().get(index))));
    }
    return new Schedule(UNITS, chart.columns, summary);
  }

  /** Stands for a line. Its file is left out, as a target has its own name for a listing. */
  private static Object key(Span span) {
    return List.of(span.line(), span.text());
  }

  private static String run(Emulator emulator) {
    try {
      return emulator.run(TIMED_INSTRUCTIONS) < TIMED_INSTRUCTIONS
          ? "The run takes"
          : "The first five million instructions take";
    } catch (InputException _) {
      return "Up to its fault, the run takes";
    }
  }

  private Instruction word(int index) {
    return new Instruction(program.words()[index]);
  }

  private void add(int index, boolean isData, @Nullable Tally tally) {
    List<String> work = isData ? Collections.nCopies(UNITS.size(), "") : work(word(index));
    Schedule.Column column = new Schedule.Column(program.spans().get(index), work);
    String stalls =
        tally == null
            ? ""
            : Stall.ALL.stream()
                .filter(cause -> tally.stalled(cause) > 0)
                .map(
                    cause ->
                        String.format(
                            Locale.ROOT,
                            "%,d cycles (%.1f%%) for %s",
                            tally.stalled(cause),
                            100.0 * tally.stalled(cause) / cycles,
                            awaited(cause)))
                .collect(Collectors.joining(", "));
    if (!isData && work.stream().allMatch(String::isEmpty)) {
      column = explainNop(index, column);
    } else if (!stalls.isEmpty()) {
      column = column.marked(Schedule.Mark.STALL, "waits " + stalls, List.of());
    }
    columns.add(column);
  }

  private static String awaited(Stall cause) {
    return switch (cause) {
      case FETCH -> "its instruction to be fetched";
      case UNIFORM, SEMAPHORE -> "a " + cause.spelling();
      case MUTEX -> "the mutex";
      case TMU, VPM -> "the " + cause;
      case DMA -> "DMA";
    };
  }

  private static List<String> work(Instruction word) {
    if (word.isBranch()) {
      return List.of("", "", "branch", read(word, Register.FILE_A), "");
    }
    return List.of(
        operation(word, Unit.ADD),
        operation(word, Unit.MUL),
        word.isSemaphore() ? "sema" : word.signal().mnemonic(),
        read(word, Register.FILE_A),
        read(word, Register.FILE_B));
  }

  private static String operation(Instruction word, Unit unit) {
    if (!word.isAlu()) {
      return word.written(unit) == Instruction.NONE ? "" : "ldi";
    }
    AluOp op = word.op(unit);
    return op == null ? "?" : word.copies(unit) ? "mov" : op.inputs() == 0 ? "" : op.mnemonic();
  }

  private static String read(Instruction word, int file) {
    int address = word.read(file);
    return (address == Instruction.NONE || address == Address.NOTHING)
        ? ""
        : new Register(address, file | Register.READ).name();
  }

  private static boolean setsUpReading(Instruction word) {
    return Unit.ALL.stream()
        .anyMatch(
            unit ->
                word.written(unit) == Address.VPM_SETUP
                    && word.target(unit).allows(Register.FILE_A));
  }

  /** Asks the checker what the words around a nop would break without it and the spare ones. */
  private Schedule.Column explainNop(int index, Schedule.Column nop) {
    for (int back = 1; back <= Math.min(index, Chip.BRANCH_DELAY_SLOTS); back++) {
      Instruction earlier = word(index - back);
      if (earlier.isBranch() || (earlier.endsThread() && back <= Chip.END_DELAY_SLOTS)) {
        int line = program.spans().get(index - back).line();
        return nop.marked(
            Schedule.Mark.NEEDED_NOP, "it fills a delay slot of line " + line, List.of(line));
      }
    }
    for (int back = 1; back <= Math.min(index, REACH); back++) {
      if (setsUpReading(word(index - back))) {
        int line = program.spans().get(index - back).line();
        return nop.marked(
            Schedule.Mark.NEEDED_NOP,
            "it gives the VPM time for the read setup of line " + line,
            List.of(line));
      }
    }
    List<Integer> around = new ArrayList<>();
    IntStream.iterate(index - 1, i -> i >= 0, i -> i - 1)
        .filter(i -> columns.get(i).mark() != Schedule.Mark.SPARE_NOP)
        .limit(REACH)
        .forEach(around::addFirst);
    int above = around.size();
    IntStream.range(index + 1, program.words().length).limit(REACH).forEach(around::add);
    Program without =
        new Program(
            around.stream().mapToLong(i -> program.words()[i]).toArray(),
            around.stream().map(program.spans()::get).toList(),
            Map.of());
    return Checker.check(without).breaches().stream()
        .filter(found -> found.cause() >= 0 && found.cause() < above && found.index() >= above)
        .findFirst()
        .map(
            found ->
                nop.marked(
                    Schedule.Mark.NEEDED_NOP,
                    "without it, line "
                        + found.diagnostic().span().line()
                        + " would break a rule: "
                        + found.diagnostic().message(),
                    List.of(
                        without.spans().get(found.cause()).line(),
                        found.diagnostic().span().line())))
        .orElse(
            nop.marked(
                Schedule.Mark.SPARE_NOP,
                "no rule needs this nop after the words above it",
                List.of()));
  }
}
