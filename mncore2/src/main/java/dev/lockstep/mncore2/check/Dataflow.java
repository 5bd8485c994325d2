package dev.lockstep.mncore2.check;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Progress;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds reads of memory that nothing has written, and results that nothing uses.
 *
 * <p>A pass forwards notes where each cell is first written. A pass backwards takes those writes
 * back one by one, and follows the outputs to the cells that they depend on. A read counts only if
 * such a path leads through it. What depends on the data is given the benefit of the doubt: a
 * masked or indexed write may have written, and may have left the old value.
 */
final class Dataflow {
  private static final Set<Memory> RESULT_MEMORIES =
      EnumSet.of(Memory.LM0, Memory.LM1, Memory.PDM, Memory.DRAM);

  private final Subject subject;
  private final List<Program.Entry> entries;
  private final Set<Memory> outside = EnumSet.of(Memory.PDM);

  /** For a local memory, the first statement that writes its base register. */
  private final Map<Memory, Integer> rebasedAt = new EnumMap<>(Memory.class);

  private final WriteHistory touched = new WriteHistory();

  /** Leaves out what has had just one masked write. Two may have covered all lanes between them. */
  private final WriteHistory filled = new WriteHistory();

  private final CellSet live = new CellSet();

  private final Deque<Diagnostic> warnings = new ArrayDeque<>();
  private boolean leavesResults;
  private @Nullable Diagnostic unwrittenOutput;

  private record Gap(Cells cell, boolean touched) {
    String message() {
      return cell.describe()
          + (touched
              ? " is read, but its one write leaves out the lanes that a mask turns off"
              : " is read, but nothing has written it");
    }
  }

  private Dataflow(Subject subject) {
    this.subject = subject;
    this.entries = subject.entries();
  }

  static List<Diagnostic> warnings(Subject subject) {
    Dataflow dataflow = new Dataflow(subject);
    try (Progress progress = Progress.of("checking")) {
      dataflow.forwards(progress);
      dataflow.markOutputs();
      dataflow.backwards(progress);
    }
    return List.copyOf(dataflow.warnings);
  }

  private List<Flow> flows(int index) {
    Statement statement = entries.get(index).statement();
    if (statement instanceof PeWord word) {
      Step step = word.decode();
      Set<Memory> rebased = EnumSet.noneOf(Memory.class);
      rebasedAt.forEach(
          (memory, first) -> {
            if (first < index) {
              rebased.add(memory);
            }
          });
      return step.flow() == Step.Flow.NOP ? List.of() : StepFlows.of(step, rebased);
    }
    Move move = statement.move();
    return move == null ? TransferFlows.of(statement, outside) : TransferFlows.of(move, outside);
  }

  private void forwards(Progress progress) {
    if (!subject.hasTestcase() || entries.stream().anyMatch(Dataflow::isIndirectMove)) {
      outside.add(Memory.DRAM);
    }
    for (int index = 0; index < entries.size(); index++) {
      progress.at(index, 2.0 * entries.size());
      List<Flow> flows = flows(index);
      for (Flow flow : flows) {
        Cells target = flow.target();
        int at = index;
        if (flow.masked()) {
          touched.cells.forEachRun(
              target, true, (start, end) -> filled.add(at, target.part(start, end)));
        } else if (target.space() != Space.WIRES) {
          filled.add(index, target);
        }
      }
      for (Flow flow : flows) {
        noteWrite(index, flow.target());
      }
    }
  }

  private static boolean isIndirectMove(Program.Entry entry) {
    Move move = entry.statement().move();
    return move != null
        && (move.source().indirection() != null || move.destination().indirection() != null);
  }

  private void noteWrite(int index, Cells target) {
    leavesResults |= target.equals(Wires.OUTSIDE);
    if (target.space() == Space.WIRES) {
      return;
    }
    touched.add(index, target);
    for (Memory memory : List.of(Memory.LM0, Memory.LM1)) {
      leavesResults |= target.space() == Space.of(memory);
      if (target.space() == Space.of(memory.base())) {
        rebasedAt.putIfAbsent(memory, index);
      }
    }
  }

  /** Without a testcase, any memory that results are normally left in may hold one. */
  private void markOutputs() {
    live.set(Wires.OUTSIDE, true);
    for (Memory memory : Memory.values()) {
      boolean mayHoldResults =
          !subject.hasTestcase() && (RESULT_MEMORIES.contains(memory) || !leavesResults);
      if ((mayHoldResults || memory.host() != memory) && !outside.contains(memory)) {
        live.set(Cells.anywhereIn(Space.of(memory)), true);
      }
    }
    live.set(Cells.anywhereIn(Space.MATRIX_REGISTER), !subject.hasTestcase() && !leavesResults);
  }

  private void backwards(Progress progress) {
    for (int index = entries.size() - 1; index >= 0; index--) {
      progress.at(2.0 * entries.size() - index, 2.0 * entries.size());
      touched.rewind(index);
      filled.rewind(index);
      Map<String, Boolean> results = new LinkedHashMap<>();
      Map<Space, Gap> gaps = new LinkedHashMap<>();
      for (Flow flow : flows(index).reversed()) {
        boolean used = follow(flow, gaps);
        if (flow.result() != null) {
          results.merge(flow.result(), used, Boolean::logicalOr);
        }
      }
      report(index, results, gaps.values());
    }
    if (unwrittenOutput != null) {
      warnings.addLast(unwrittenOutput);
    }
  }

  /** Makes the source of a flow live where its target is, and tells whether it is anywhere. */
  private boolean follow(Flow flow, Map<Space, Gap> gaps) {
    Cells target = flow.target();
    if (flow.kind() == Flow.Kind.CLEAR) {
      live.set(target, false);
      return false;
    }
    if (!live.meets(target)) {
      return false;
    }
    if (flow.kind() == Flow.Kind.MIX) {
      use(flow.source(), gaps);
    } else {
      live.forEachRun(target, true, (start, end) -> use(flow.source().part(start, end), gaps));
    }
    return true;
  }

  /** Keeps the first gap of each memory. */
  private void use(Cells source, Map<Space, Gap> gaps) {
    live.set(source, true);
    Cells gap = source.space() == Space.WIRES ? null : filled.gapIn(source);
    if (gap != null) {
      gaps.merge(
          source.space(),
          new Gap(gap, touched.cells.meets(source.exact() ? gap : source)),
          (a, b) -> a.cell().address() < b.cell().address() ? a : b);
    }
  }

  private void report(int index, Map<String, Boolean> results, Collection<Gap> gaps) {
    Program.Entry entry = entries.get(index);
    if (!subject.isOwn(index)) {
      for (Gap gap : gaps) {
        unwrittenOutput = Diagnostic.warning(entry.span(), Checker.UNWRITTEN, gap.message());
      }
      return;
    }
    results.forEach(
        (result, used) -> {
          if (!used) {
            warnings.addFirst(
                Diagnostic.warning(
                    entry.span(), Checker.UNUSED, result + " is never used for an output"));
          }
        });
    for (Gap gap : gaps) {
      warnings.addFirst(
          Diagnostic.warning(entry.span(), Checker.UNWRITTEN, gap.message())
              .withFix(
                  "only the emulator starts at zero; write it first"
                      + (subject.hasTestcase() ? "" : ", or name the inputs with --testcase")));
    }
  }
}
