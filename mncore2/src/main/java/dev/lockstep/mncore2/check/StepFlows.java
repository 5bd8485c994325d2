package dev.lockstep.mncore2.check;

import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.L1Mode;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says where the values of a step come from and go to, word by word, since packed programs often
 * read and write more than they use. The units fill wires first, so all reads see the old state.
 */
final class StepFlows {
  private static final List<String> STORED =
      Stream.of(Memory.values())
          .map(memory -> "the value written to " + Space.of(memory).description())
          .toList();
  private static final Set<AluOp> BITWISE =
      EnumSet.of(
          AluOp.PASSA,
          AluOp.NOT,
          AluOp.AND,
          AluOp.OR,
          AluOp.XOR,
          AluOp.TO_NEXT_PE,
          AluOp.TO_PREVIOUS_PE);
  private static final Set<AluOp> SHIFTS = EnumSet.range(AluOp.SHIFT_LEFT, AluOp.ROTATE_RIGHT);
  private static final int LONG_WORD = 2;

  private final Step step;
  private final Set<Memory> rebased;
  private final List<Flow> flows = new ArrayList<>();

  private StepFlows(Step step, Set<Memory> rebased) {
    this.step = step;
    this.rebased = rebased;
  }

  /** Takes a step that is not a nop, and the local memories whose base register may not be 0. */
  static List<Flow> of(Step step, Set<Memory> rebased) {
    return new StepFlows(step, rebased).all();
  }

  private List<Flow> all() {
    flows.add(Flow.clear(Wires.WITHIN_STEP));
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      if (step.alu() != null) {
        alu(step.alu(), cycle);
      }
      if (step.mau() != null) {
        mau(step.mau(), cycle);
      }
      if (step.l1() != null) {
        exchange(step.l1(), cycle);
      }
    }
    Step.MatrixRead read = step.matrixRead();
    Cells columns =
        Wires.cycle(Wires.RESULTS, Unit.MATRIX_READ, 0).part(0, Chip.CYCLES * Chip.BUS_WORDS);
    flows.add(Flow.mix(columns, matrix(read.plane(), read.precision()), null));
    if (step.matrixWrite() != null) {
      writeMatrix(step.matrixWrite());
    }
    applyMask();
    TransferFlows.add(step, flows);
    // LM0 first, while T is still its index, and the mask register last.
    for (Step.Store store : step.stores().reversed()) {
      for (int cycle = 0;
          cycle < Chip.CYCLES && store.access().memory() != Memory.MASK_REGISTER;
          cycle++) {
        store(store, cycle);
      }
    }
    Step.Store flags = step.flagStore();
    if (flags != null) {
      replace(
          mask(flags.access().addresses()[0], 0).part(0, Chip.CYCLES),
          Wires.FLAGS,
          STORED.get(Memory.MASK_REGISTER.ordinal()));
    }
    if (step.flow() == Step.Flow.NORMAL) {
      replace(Wires.FORWARDED, Wires.RESULTS, null);
    }
    return flows;
  }

  private void replace(Cells target, Cells source, @Nullable String result) {
    flows.add(Flow.clear(target));
    flows.add(Flow.copy(target, source, result));
  }

  /** Returns a unit's bus. If it is stored, the stores are reported in its place. */
  private Cells result(Unit unit, int cycle, String name) {
    Cells bus = Wires.cycle(Wires.RESULTS, unit, cycle);
    if (!step.storesFrom(unit)) {
      flows.add(Flow.mix(bus, Wires.OUTSIDE, name));
    }
    return bus;
  }

  private void alu(Step.Alu alu, int cycle) {
    Cells bus = result(Unit.ALU, cycle, "the ALU's result");
    Step.Operand x = alu.x();
    Step.Operand y = alu.y();
    AluOp op = alu.op();
    boolean cancels =
        (op == AluOp.XOR || op == AluOp.SUB)
            && x != null
            && y != null
            && x.input() == y.input()
            && x.converted() == y.converted();
    boolean byWord =
        BITWISE.contains(op) || (alu.precision() != Precision.DOUBLE && !op.isBlockFloat());
    List<Step.@Nullable Operand> operands = Arrays.asList(x, y);
    for (int i = 0; i < operands.size() && !cancels; i++) {
      Step.Operand operand = operands.get(i);
      // The count of a 64-bit shift is all in its low word.
      int first = (i == 1 && !byWord && SHIFTS.contains(op)) ? 1 : 0;
      if (operand != null) {
        feed(
            bus.part(0, LONG_WORD),
            operand.input(),
            cycle,
            first,
            operand.converted() ? Chip.BUS_WORDS : LONG_WORD,
            byWord && !operand.converted());
      }
    }
    if (x != null && !x.converted()) {
      feed(
          bus.part(LONG_WORD, Chip.BUS_WORDS),
          x.input(),
          cycle,
          LONG_WORD,
          Chip.BUS_WORDS,
          !op.isBlockFloat());
    }
  }

  private void mau(Step.Mau mau, int cycle) {
    Precision precision = mau.precision();
    boolean halves = precision == Precision.HALF;
    Cells bus =
        result(Unit.MAU, cycle, "the MAU's result")
            .part(0, (halves && !mau.narrow()) ? Chip.BUS_WORDS : LONG_WORD);
    boolean byWord = precision.bits() == Integer.SIZE && !mau.narrow();
    for (Step.Operand factor : Arrays.asList(mau.a(), mau.b())) {
      if (factor != null) {
        feed(
            bus,
            factor.input(),
            cycle,
            0,
            factorWords(factor, precision),
            byWord && mau.plane() == null && !factor.converted());
      }
    }
    Step.Operand addend = mau.c();
    if (addend != null) {
      int words = halves ? Chip.BUS_WORDS : LONG_WORD;
      feed(
          bus,
          addend.input(),
          cycle,
          0,
          addend.converted() ? words / 2 : words,
          byWord && !addend.converted());
    }
    Step.Plane plane = mau.plane();
    if (plane != null && precision != Precision.DOUBLE) {
      flows.add(Flow.mix(bus, matrix(plane, precision), null));
    }
    for (int row = 0; plane != null && precision == Precision.DOUBLE && row < 2; row++) {
      flows.add(Flow.mix(bus, matrixRow(plane, precision, mau.lowerPes() ? row + 2 : row), null));
    }
  }

  private static int factorWords(Step.Operand factor, Precision precision) {
    return !factor.converted() ? LONG_WORD : precision == Precision.HALF ? Chip.BUS_WORDS : 1;
  }

  private static Cells matrix(Step.Plane plane, Precision precision) {
    return matrixRow(plane, precision, 0).part(0, precision.matrixSize());
  }

  /** Smaller matrices skip rows. With the bits of its number reversed, each has the first cells. */
  private static Cells matrixRow(Step.Plane plane, Precision precision, int row) {
    int reversed = Integer.reverse(row) >>> -Integer.numberOfTrailingZeros(precision.matrixSize());
    return Cells.of(Space.MATRIX_REGISTER, plane.ordinal() * Chip.MATRIX_ROWS + reversed, 1);
  }

  private void writeMatrix(Step.MatrixWrite write) {
    int rows = write.twoRows() ? 2 : 1;
    for (int i = 0; i < rows * Chip.CYCLES; i++) {
      Cells row = matrixRow(write.plane(), write.precision(), (write.row() & -rows) + i);
      int first = i % rows * LONG_WORD;
      flows.add(Flow.clear(row));
      flows.add(
          Flow.mix(
              row, Wires.OUTSIDE, "the value written to " + Space.MATRIX_REGISTER.description()));
      feed(
          row,
          write.source().input(),
          i / rows,
          first,
          first + factorWords(write.source(), write.precision()),
          false);
    }
  }

  /** Adds what the PEs receive from L1BM or the turnaround register, and what they send. */
  private void exchange(Step.L1Transfer transfer, int cycle) {
    Step.Send send = transfer.send();
    int words = transfer.doubleWidth() ? Chip.BUS_WORDS : LONG_WORD;
    if (send == null) {
      Cells bus = result(Unit.L1BM, cycle, "what is read from L1BM");
      boolean apart = transfer.mode() == L1Mode.PE_BROADCAST && transfer.doubleWidth();
      Cells source = TransferFlows.l1Cells(transfer, cycle);
      flows.add(Flow.mix(bus.part(0, apart ? LONG_WORD : words), source, null));
      if (apart) {
        flows.add(
            Flow.mix(
                bus.part(LONG_WORD, words),
                source.part(L1Mode.SECOND_WORD_OFFSET, L1Mode.SECOND_WORD_OFFSET + 1),
                null));
      }
      return;
    }
    flows.add(
        Flow.copy(
            Wires.cycle(Wires.RESULTS, Unit.L1BM, cycle),
            Wires.cycle(Wires.TURNAROUND, cycle),
            null));
    int taken = send.source().converted() ? LONG_WORD : send.narrow() ? Chip.BUS_WORDS : words;
    feed(
        Wires.cycle(Wires.SENT, cycle).part(0, words),
        send.source().input(),
        cycle,
        0,
        taken,
        send.reduction() == null);
  }

  /** Lets the words of an input from {@code first} to before {@code end} flow into a target. */
  private void feed(Cells target, Input input, int cycle, int first, int end, boolean byWord) {
    if (input.isForward()) {
      Cells source =
          Wires.cycle(Wires.FORWARDED, input.unit(), cycle)
              .part(first, Math.min(end, Chip.BUS_WORDS));
      flows.add(byWord ? Flow.copy(target, source, null) : Flow.mix(target, source, null));
    } else if (input.isMemory()) {
      Step.Access access = step.read(input.memory());
      int last = Math.min(end, access.words());
      if (first < last) {
        Cells fed = byWord ? target.part(0, last - first) : target;
        for (Cells source : places(access, cycle, first, last, fed)) {
          flows.add(byWord ? Flow.copy(fed, source, null) : Flow.mix(fed, source, null));
        }
      }
    }
  }

  /** Returns where some words of an access may be, and lets what decides that flow into a value. */
  private List<Cells> places(Step.Access access, int cycle, int first, int end, Cells value) {
    Memory memory = access.memory();
    if (access.indirect() || rebased.contains(memory)) {
      if (access.indirect()) {
        flows.add(Flow.mix(value, Cells.of(Memory.T, cycle * Chip.BUS_WORDS + 1, 1), null));
      }
      if (rebased.contains(memory)) {
        flows.add(Flow.mix(value, Cells.of(memory.base(), 0, 1), null));
      }
      return List.of(Cells.anywhereIn(Space.of(memory)));
    }
    Cells plain =
        Cells.of(memory, (access.addresses()[cycle] & -access.words()) + first, end - first);
    Cells adjusted = plain.part(access.words(), access.words() + plain.length());
    return access.adjustedPes() == 0
        ? List.of(plain)
        : access.adjustedPes() == Chip.PES_PER_MAB ? List.of(adjusted) : List.of(plain, adjusted);
  }

  private static Cells mask(int entry, int cycle) {
    return Cells.of(Memory.MASK_REGISTER, entry * Chip.CYCLES + cycle, 1);
  }

  /** Takes the flags from their unit, and then turns flags and results off as the mask says. */
  private void applyMask() {
    Step.Store flags = step.flagStore();
    Unit flushed = step.flushed();
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      if (flags != null) {
        Cells flag = Wires.FLAGS.part(cycle, cycle + 1);
        Cells bus = Wires.cycle(Wires.RESULTS, flags.unit(), cycle);
        flows.add(Flow.mix(flag, flags.unit() == Unit.ALU ? bus.part(0, LONG_WORD) : bus, null));
        if (flags.masked()) {
          zeroUnderMask(flag, cycle);
        }
      }
      if (flushed != null) {
        zeroUnderMask(
            Wires.cycle(Wires.RESULTS, flushed, cycle)
                .part(0, step.mask().doubleWidth() ? Chip.BUS_WORDS : LONG_WORD),
            cycle);
      }
    }
  }

  private void zeroUnderMask(Cells value, int cycle) {
    if (step.mask().silences(cycle)) {
      flows.add(Flow.clear(value));
    } else if (!step.mask().isFixed()) {
      flows.add(Flow.mix(value, mask(step.mask().entry(), cycle), null));
    }
  }

  private void store(Step.Store store, int cycle) {
    Step.Access access = store.access();
    Memory memory = access.memory();
    Step.Mask mask = step.mask();
    boolean sure = !store.masked() || mask.isFixed();
    // A long-word mask does not govern the lower long word, but in T.
    int governed = (mask.doubleWidth() || memory == Memory.T) ? Chip.BUS_WORDS : LONG_WORD;
    int first = (store.masked() && mask.silences(cycle)) ? governed : 0;
    if (first >= access.words()) {
      return;
    }
    Cells value = Wires.cycle(Wires.RESULTS, store.unit(), cycle).part(first, access.words());
    List<Cells> targets =
        memory.host() == memory
            ? places(access, cycle, first, access.words(), value)
            : List.of(Cells.of(memory, 0, 1));
    for (Cells target : targets) {
      if (sure && target.exact() && targets.size() == 1) {
        flows.add(Flow.clear(target));
      }
      Flow write = Flow.copy(target, value, STORED.get(memory.ordinal()));
      flows.add(sure ? write : write.underMask());
      if (!sure) {
        flows.add(Flow.mix(target, mask(mask.entry(), cycle), null).underMask());
      }
    }
  }
}
