package dev.lockstep.mncore2.emu;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One L2B: 512 PEs with the memories above them. A PE word never reaches outside it, so blocks run
 * on their own between MV instructions, each within one core's cache.
 */
final class Block {
  private static final List<String> IDLE_CAUSES =
      List.of(
          "`$mauf` is used, but the MAU did nothing in the step before",
          "`$aluf` is used, but the ALU did nothing in the step before",
          "`$lbf` or `$lbi` is used, but no L1BM transfer gave it a value");

  final Rows rows;
  final PeMemories memories;
  final MaskRegister masks;
  final L1Memory l1Memory;
  final PagedMemory l2Memory;

  private final int number;
  final MatrixRegister matrix;
  private final AluUnit alu;
  private final MauUnit mau;
  final L1Unit l1;
  private final L2Unit l2;

  /** Each unit's last result, or null if it was idle. */
  private final @Nullable Bus[] forwarded = new Bus[Unit.ALL.size()];

  /** Every step reads matrix columns and almost none uses them, so the read waits for a user. */
  private Step.@Nullable MatrixRead deferredRead;

  /** What the running step has read from each memory. */
  private final @Nullable Bus[] read = new Bus[Memory.DATA.size()];

  private final Function<Input, Bus> inputs = this::input;

  Block(int number, Rows rows, @Nullable Noise noise, @Nullable Tracer tracer) {
    this.number = number;
    this.rows = rows;
    memories = new PeMemories(rows, number, Noise.derive(noise, 0), tracer);
    masks = new MaskRegister(rows);
    matrix = new MatrixRegister(rows);
    l1Memory = new L1Memory(rows.shares(), Noise.derive(noise, 1));
    l2Memory = new PagedMemory(Memory.L2BM, number, Noise.derive(noise, 2), tracer);
    alu = new AluUnit(rows);
    mau = new MauUnit(rows, matrix);
    l1 = new L1Unit(rows, l1Memory, number, tracer);
    l2 = new L2Unit(l1Memory, l2Memory, number, tracer);
    deferredRead = new Step.MatrixRead(Precision.DOUBLE, Step.Plane.Y, 0);
  }

  /** Makes this new block equal to another, whose rows {@code take} copies or shares. */
  void copyFrom(Block other, UnaryOperator<Row> take) {
    memories.copyFrom(other.memories, take);
    masks.copyFrom(other.masks, take);
    matrix.copyFrom(other.matrix, take);
    l1Memory.copyFrom(other.l1Memory);
    l2Memory.copyFrom(other.l2Memory);
    l1.copyFrom(other.l1, take);
    for (Unit unit : Unit.ALL) {
      Bus value = other.forwarded[unit.ordinal()];
      forward(unit.ordinal(), value == null ? null : value.copy(rows, take));
    }
    deferredRead = other.deferredRead;
    rows.sweep();
  }

  /** Lets go of the memories' rows, so that those which no fork shares are recycled. */
  void discard() {
    memories.discard();
    rows.sweep();
  }

  long bytes() {
    return memories.bytes() + l1Memory.bytes() + l2Memory.bytes();
  }

  /** Reads an address of {@link State#FORWARD} without changing anything. */
  int forwardedIn(int pe, int address) {
    int number = address / Bus.SIZE;
    Bus bus = number == forwarded.length ? l1.turnaround() : forwarded[number];
    if (number == Unit.MATRIX_READ.ordinal() && deferredRead != null) {
      bus = matrix.read(deferredRead);
    }
    int value = bus == null ? 0 : bus.words[address % Bus.SIZE].valueIn(pe);
    rows.sweep();
    return value;
  }

  /** Runs a step that is not a nop. */
  void execute(Step step) {
    for (int i = 0; i < step.reads().size(); i++) {
      Step.Access access = step.reads().get(i);
      read[access.memory().ordinal()] = memories.read(access);
    }
    @Nullable Bus[] results = new Bus[Unit.ALL.size()];
    Step.Store flagStore = step.flagStore();
    Bus flags = compute(step, results, flagStore == null ? null : flagStore.unit());
    if (step.flushed() == Unit.MATRIX_READ || step.storesFrom(Unit.MATRIX_READ)) {
      results[Unit.MATRIX_READ.ordinal()] = matrix.read(step.matrixRead());
    }
    transfer(step, results);
    writeMatrix(step);
    Unit flushed = step.flushed();
    Bus unflushed = flushed == null ? null : results[flushed.ordinal()];
    if (flushed != null && unflushed != null) {
      results[flushed.ordinal()] = masks.flush(unflushed, step.mask());
    }
    commit(step, results);
    if (flagStore != null) {
      Bus value = (flags == null || flags.fault != null) ? new Bus(Bus.filled(rows.zero())) : flags;
      masks.write(
          flagStore.access().addresses()[0], value, flagStore.masked() ? step.mask().entry() : 0);
    }
    rows.sweep();
  }

  /** Runs the ALU and the MAU, and returns the flags of the one that is asked for them. */
  private @Nullable Bus compute(Step step, @Nullable Bus[] results, @Nullable Unit flagged) {
    Bus flags = null;
    Step.Alu call = step.alu();
    if (call != null && call.x() == null) {
      results[Unit.ALU.ordinal()] = alu.constant(call);
    } else if (call != null && call.x() != null) {
      Input first = call.x().input();
      boolean fixed = !first.isMemory() && !first.isForward();
      Bus x =
          alu.condition(
              call,
              call.x(),
              fixed ? alu.fixedInput(first, call.precision(), number) : input(first));
      Bus y = call.y() == null ? x : alu.condition(call, call.y(), input(call.y().input()));
      results[Unit.ALU.ordinal()] = alu.value(call, x, y);
      flags = flagged == Unit.ALU ? alu.flags(call, x, y) : null;
    }
    if (step.mau() != null) {
      Bus value = mau.value(step.mau(), inputs);
      results[Unit.MAU.ordinal()] = value;
      flags = flagged == Unit.MAU ? mau.flags(step.mau(), value) : flags;
    }
    return flags;
  }

  private Bus input(Input input) {
    if (input.isMemory()) {
      return requireNonNull(read[input.ordinal()]);
    }
    if (input == Input.MATRIX_FORWARD) {
      finishDeferredRead();
    }
    Bus value = forwarded[input.unit().ordinal()];
    // An idle unit's value spoils what is made from it; passing that on again is the error.
    return value == null ? undefined(input.unit()) : value.defined();
  }

  private Bus undefined(Unit unit) {
    return new Bus(
        Bus.filled(rows.zero()),
        new Bus.Undefined(IDLE_CAUSES.get(unit.ordinal()), Bus.filled(rows.ones())));
  }

  private void finishDeferredRead() {
    if (deferredRead != null) {
      forward(Unit.MATRIX_READ.ordinal(), matrix.read(deferredRead));
      deferredRead = null;
    }
  }

  private void transfer(Step step, @Nullable Bus[] results) {
    Step.L1Transfer toPes = step.l1();
    Step.L2Transfer fromL2 = step.l2();
    Bus sent = null;
    if (toPes != null) {
      results[Unit.L1BM.ordinal()] = l1.receive(toPes);
      Step.Send send = toPes.send();
      if (send != null) {
        Input source = send.source().input();
        // A bare turnaround read sends `$lbf` too, but nothing can ever see it.
        boolean unseen = toPes.onlyReceives() && !hasDefined(Unit.L1BM);
        sent = unseen ? null : l1.collect(toPes, send, input(source));
        if (step.flow() == Step.Flow.NORMAL) {
          l1.keep(sent, toPes.rotation());
        }
      }
    }
    if (fromL2 != null) {
      l2.start(fromL2);
    }
    // Where both paths write one address, the later cycle wins, and within a cycle L2BM does.
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      if (toPes != null && sent != null && toPes.addressed()) {
        l1.store(toPes, sent, cycle);
      }
      if (fromL2 != null && fromL2.form().writesL1()) {
        l2.deliver(fromL2, cycle);
      }
    }
  }

  private boolean hasDefined(Unit unit) {
    Bus value = forwarded[unit.ordinal()];
    return value != null && value.fault == null;
  }

  private void writeMatrix(Step step) {
    Step.MatrixWrite write = step.matrixWrite();
    if (write == null) {
      return;
    }
    if (step.flow() == Step.Flow.NO_FORWARD) {
      finishDeferredRead();
    }
    Bus value = input(write.source().input());
    matrix.write(
        write, Conversions.factor(rows, value, write.source(), write.precision()).defined());
  }

  private void commit(Step step, @Nullable Bus[] results) {
    // Held, a result cannot be mistaken for a memory's own row and changed by a scattered write.
    for (Bus result : results) {
      if (result != null) {
        result.hold(rows);
      }
    }
    // Backwards, so that T is still the old one when it indexes LM0.
    for (int i = step.stores().size() - 1; i >= 0; i--) {
      Step.Store store = step.stores().get(i);
      Step.Access access = store.access();
      if (access.memory() != Memory.MASK_REGISTER) {
        Bus value = results[store.unit().ordinal()];
        memories.write(
            access,
            value == null ? undefined(store.unit()) : value,
            store.masked()
                ? masks.enables(step.mask(), access.words(), access.memory() == Memory.T)
                : null);
      }
    }
    boolean forwards = step.flow() == Step.Flow.NORMAL;
    for (int unit = 0; unit < results.length; unit++) {
      Bus dropped = forwards ? forwarded[unit] : results[unit];
      if (dropped != null) {
        dropped.release(rows);
      }
      forwarded[unit] = forwards ? results[unit] : forwarded[unit];
    }
    if (forwards) {
      deferredRead = results[Unit.MATRIX_READ.ordinal()] == null ? step.matrixRead() : null;
    }
  }

  private void forward(int unit, @Nullable Bus value) {
    if (value != null) {
      value.hold(rows);
    }
    Bus old = forwarded[unit];
    if (old != null) {
      old.release(rows);
    }
    forwarded[unit] = value;
  }
}
