package dev.lockstep.mncore2.check;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.DebugSet;
import dev.lockstep.mncore2.isa.DramLoad;
import dev.lockstep.mncore2.isa.L1bSet;
import dev.lockstep.mncore2.isa.L2Form;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.MvLink;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Says where the values go in transfers above the PEs, and in the emulator's own statements. */
final class TransferFlows {
  private TransferFlows() {}

  static Cells l1Cells(Step.L1Transfer transfer, int cycle) {
    int stride = transfer.mode().stride(transfer.doubleWidth());
    return Cells.of(Memory.L1BM, transfer.address() + cycle * stride, stride);
  }

  /** Adds what a step does with {@link Wires#SENT}, and with L2BM. */
  static void add(Step step, List<Flow> flows) {
    Step.L1Transfer l1 = step.l1();
    Step.L2Transfer l2 = step.l2();
    Step.DarSend addresses = step.darSend();
    if (addresses != null) {
      // Only as many are used as later steps write to the DAR.
      flows.add(
          Flow.mix(
              Wires.OUTSIDE,
              new Cells(Space.L2BM, addresses.l2Address(), Step.DarSend.LONG_WORDS, false),
              null));
    }
    boolean pesWrite = l1 != null && l1.send() != null && l1.addressed();
    if (l2 != null) {
      add(l2, !pesWrite, flows);
    }
    if (l1 == null || l1.send() == null) {
      return;
    }
    String result = l1.onlyReceives() ? null : "what the PEs send towards L1BM";
    for (int cycle = 0; pesWrite && cycle < Chip.CYCLES; cycle++) {
      // Where both paths write L1BM in one step, either may win.
      if (l2 == null || !l2.form().writesL1()) {
        flows.add(Flow.clear(l1Cells(l1, cycle)));
      }
      flows.add(Flow.mix(l1Cells(l1, cycle), Wires.cycle(Wires.SENT, cycle), result));
    }
    if (step.flow() == Step.Flow.NORMAL) {
      flows.add(Flow.clear(Wires.TURNAROUND));
      flows.add(Flow.copy(Wires.TURNAROUND, Wires.SENT, result));
    }
  }

  private static void add(Step.L2Transfer transfer, boolean alone, List<Flow> flows) {
    L2Form form = transfer.form();
    int run = form.l1Stride();
    Cells l1 = Cells.of(Memory.L1BM, transfer.l1Address(), Chip.CYCLES * run);
    Cells l2 =
        Cells.of(
            form == L2Form.MULTICAST ? Memory.L1BM : Memory.L2BM,
            transfer.l2Address(),
            Chip.CYCLES * form.l2Stride());
    if (!form.writesL1()
        || (!form.readsL1() && alone && transfer.receivers() == L1bSet.EVERY.members())) {
      flows.add(Flow.clear(form.readsL1() ? l2 : l1));
    }
    int sharing = form.sharingL1bs();
    for (int place = 0; place < Chip.L1BS_PER_L2B / sharing; place++) {
      boolean takesPart =
          ((transfer.set().members() >> (place * sharing)) & ((1 << sharing) - 1)) != 0;
      for (int cycle = 0; takesPart && cycle < Chip.CYCLES; cycle++) {
        Cells near = l1.part(cycle * run, (cycle + 1) * run);
        int start = cycle * form.l2Stride() + place * run;
        Cells far = l2.part(start, start + run);
        flows.add(
            Flow.copy(
                form.readsL1() ? far : near,
                form.readsL1() ? near : far,
                "what the L2BM transfer writes"));
      }
    }
  }

  /** Takes the memories whose contents are not followed, and count as {@link Wires#OUTSIDE}. */
  static List<Flow> of(Move move, Set<Memory> outside) {
    List<Flow> flows = new ArrayList<>();
    Move.End to = move.destination();
    int written = 0;
    int span = 0;
    for (MvLink link : MvLink.of(move)) {
      MvLink.Strand source = link.source();
      MvLink.Strand target = link.destination();
      int together = (source.stride() == 1 && target.stride() == 1) ? link.chunks() : 1;
      for (int i = 0; i < link.chunks(); i += together) {
        flows.add(
            Flow.copy(
                cells(to, target.chunk(i), together, outside),
                cells(move.source(), source.chunk(i), together, outside),
                "what the MV writes"));
      }
      written += link.chunks() * target.units().length;
      span = Math.max(span, target.chunk(link.chunks() - 1) + 1);
    }
    if (!outside.contains(to.memory()) && written == span * to.memory().level().units()) {
      flows.addFirst(Flow.clear(cells(to, 0, span, outside)));
    }
    return flows;
  }

  private static Cells cells(Move.End end, int chunk, int chunks, Set<Memory> outside) {
    return outside.contains(end.memory())
        ? Wires.OUTSIDE
        : Cells.of(end.memory(), end.address() + chunk * MvFields.CHUNK, chunks * MvFields.CHUNK);
  }

  /** Takes a {@code d get}, a {@code d set} or an {@code r}. */
  static List<Flow> of(Statement statement, Set<Memory> outside) {
    List<Flow> flows = new ArrayList<>();
    if (statement instanceof DramLoad load) {
      flows.add(
          Flow.mix(
              Cells.of(Memory.DRAM, load.address(), load.payload().length), Wires.OUTSIDE, null));
    } else if (statement instanceof DebugGet get && !outside.contains(get.range().memory())) {
      cells(get.range()).forEach(cells -> flows.add(Flow.mix(Wires.OUTSIDE, cells, null)));
    } else if (statement instanceof DebugSet set) {
      boolean everywhere =
          Arrays.stream(set.range().selectors()).allMatch(selector -> selector == DebugRange.EVERY);
      cells(set.range())
          .forEach(
              cells ->
                  flows.add(everywhere ? Flow.clear(cells) : Flow.mix(cells, Wires.OUTSIDE, null)));
    }
    return flows;
  }

  private static List<Cells> cells(DebugRange range) {
    Memory memory = range.memory();
    int count = Math.min(range.count(), memory.size());
    if (memory == Memory.MASK_REGISTER) {
      return List.of(Cells.of(memory, range.address() * Chip.CYCLES, count * Chip.CYCLES));
    }
    if (memory.level() == Level.PE) {
      return IntStream.range(0, count)
          .mapToObj(index -> Cells.of(memory, range.cell(index, 0), range.words()))
          .toList();
    }
    return IntStream.range(0, Math.ceilDiv(range.words(), 2))
        .mapToObj(half -> Cells.of(memory, range.cell(0, 2 * half), count))
        .toList();
  }
}
