package dev.lockstep.studio.mncore2;

import dev.lockstep.mncore2.check.Findings;
import dev.lockstep.mncore2.check.NopAdvice;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.MvWord;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import dev.lockstep.studio.debug.Schedule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Charts the units and memory ports of each word, with the checker's reasons for nops. */
final class MnCore2Schedule {
  private static final Pattern LINE = Pattern.compile("line (\\d+)");
  private static final List<String> UNITS =
      Stream.concat(
              Stream.of("ALU", "MAU", "Matrix", "L1BM", "L2BM", "MV", "Mask"),
              Memory.DATA.stream().map(Memory::name))
          .toList();

  private MnCore2Schedule() {}

  static Schedule of(Program program, Findings findings) {
    Map<Integer, NopAdvice> nops = new HashMap<>();
    findings.nops().forEach(advice -> nops.put(advice.span().line(), advice));
    List<Schedule.Column> columns = new ArrayList<>();
    int repeats = 0;
    for (Program.Entry entry : program.entries()) {
      repeats =
          (!columns.isEmpty() && columns.getLast().span().line() == entry.line()) ? repeats + 1 : 0;
      if (entry.statement() instanceof PeWord word) {
        Schedule.Column column = new Schedule.Column(entry.span(), work(word.decode()));
        NopAdvice advice = nops.get(entry.line());
        columns.add(advice == null ? column : explained(column, advice, repeats));
      } else if (entry.statement() instanceof MvWord) {
        columns.add(
            new Schedule.Column(
                entry.span(), UNITS.stream().map(unit -> unit.equals("MV") ? "mv" : "").toList()));
      }
    }
    String summary =
        "%s words. These instructions need at least %s, for %s."
            .formatted(columns.size(), findings.lowerBound(), findings.bottleneck().unit());
    return new Schedule(UNITS, columns, summary);
  }

  private static Schedule.Column explained(Schedule.Column nop, NopAdvice advice, int repeats) {
    String reason = advice.reason();
    if (reason == null || repeats < advice.spare()) {
      return nop.marked(Schedule.Mark.SPARE_NOP, "this nop can go", List.of());
    }
    return nop.marked(
        Schedule.Mark.NEEDED_NOP,
        reason,
        LINE.matcher(reason).results().map(line -> Integer.valueOf(line.group(1))).toList());
  }

  private static List<String> work(Step step) {
    if (step.flow() == Step.Flow.NOP) {
      return UNITS.stream()
          .map(unit -> (unit.equals("MV") && step.waitTag() != 0) ? "wait" : "")
          .toList();
    }
    Step.Store flags = step.flagStore();
    boolean masks =
        !step.mask().isFixed()
            && (step.flushed() != null || step.stores().stream().anyMatch(Step.Store::masked));
    Stream<String> units =
        Stream.of(
            step.alu() == null ? "" : step.alu().op().mnemonic(),
            step.mau() == null ? "" : MauOp.of(step.mau()).mnemonic(),
            access(step.storesFrom(Unit.MATRIX_READ), step.matrixWrite() != null),
            step.l1() == null ? "" : mnemonic(step.l1()),
            step.l2() == null ? "" : step.l2().form().mnemonic(),
            step.waitTag() == 0 ? "" : "wait",
            access(masks, flags != null));
    Stream<String> ports =
        Memory.DATA.stream()
            .map(
                memory ->
                    access(
                        step.reads().stream().anyMatch(read -> read.memory() == memory),
                        step.stores().stream()
                            .anyMatch(store -> store.access().memory().host() == memory)));
    return Stream.concat(units, ports).toList();
  }

  private static String mnemonic(Step.L1Transfer transfer) {
    boolean reduces = transfer.send() != null && transfer.send().reduction() != null;
    return reduces ? transfer.mode().reduceMnemonic() : transfer.mode().mnemonic();
  }

  private static String access(boolean reads, boolean writes) {
    return reads ? (writes ? "r + w" : "read") : (writes ? "write" : "");
  }
}
