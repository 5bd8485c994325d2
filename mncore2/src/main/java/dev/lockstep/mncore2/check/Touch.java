package dev.lockstep.mncore2.check;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.L1Mode;
import dev.lockstep.mncore2.isa.L1bSet;
import dev.lockstep.mncore2.isa.L2Form;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * The part of one memory that a word reads or writes by one route.
 *
 * @param l1bs for L1BM, the L1Bs that take part, one bit each
 * @param starts the first address in each cycle, or {@link #IDLE}
 * @param length the addresses that a cycle covers
 */
public record Touch(Route route, Memory memory, int l1bs, int[] starts, int length) {
  static final int IDLE = -1;

  private static final int EVERY_L1B = L1bSet.EVERY.members();

  /** Tells whether a cycle of this touch and one of another have an address in common. */
  boolean overlaps(int cycle, Touch other, int otherCycle) {
    int ahead = (other.starts[otherCycle] - starts[cycle]) & (memory.size() - 1);
    return starts[cycle] != IDLE
        && other.starts[otherCycle] != IDLE
        && (ahead < length || memory.size() - ahead < other.length);
  }

  /** Tells whether a touch of consecutive addresses includes one. */
  boolean covers(int address) {
    return ((address - starts[0]) & (memory.size() - 1)) < Chip.CYCLES * length;
  }

  static List<Touch> of(Step step) {
    List<Touch> touches = new ArrayList<>();
    boolean indirect = false;
    for (Step.Access read : step.reads()) {
      Route route = read.memory().isLocal() ? Route.LOCAL_READ : Route.REGISTER_READ;
      touches.add(new Touch(route, read.memory(), EVERY_L1B, read.addresses(), read.words()));
      indirect |= read.indirect();
    }
    for (Step.Store store : step.stores()) {
      indirect |= store.access().indirect();
      if (store.access().memory() != Memory.MASK_REGISTER) {
        touches.add(written(store, step.mask()));
      }
    }
    if (indirect) {
      touches.add(run(Route.REGISTER_READ, Memory.T, EVERY_L1B, 0, Chip.BUS_WORDS));
    }
    Step.L1Transfer l1 = step.l1();
    if (l1 != null && l1.addressed()) {
      addL1(touches, l1);
    }
    Step.L2Transfer l2 = step.l2();
    if (l2 != null) {
      addL2(touches, l2);
    }
    return touches;
  }

  public static List<Touch> of(Statement statement) {
    if (statement instanceof PeWord word) {
      return of(word.decode());
    }
    Move move = statement.move();
    if (move == null || move.source().memory() != Memory.L2BM) {
      return List.of();
    }
    int[] starts = {move.source().address(), IDLE, IDLE, IDLE};
    return List.of(
        new Touch(
            Route.L2_READ_BY_MV, Memory.L2BM, EVERY_L1B, starts, move.chunks() * MvFields.CHUNK));
  }

  private static Touch written(Step.Store store, Step.Mask mask) {
    Step.Access access = store.access();
    Memory memory = access.memory().host();
    int[] starts = access.addresses().clone();
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      if (store.masked() && mask.silences(cycle) && !memory.isLocal()) {
        starts[cycle] = IDLE;
      }
    }
    Route route = memory.isLocal() ? Route.LOCAL_WRITE : Route.REGISTER_WRITE;
    return new Touch(route, memory, EVERY_L1B, starts, access.words());
  }

  private static void addL1(List<Touch> touches, Step.L1Transfer l1) {
    Route route = l1.send() == null ? Route.L1_READ_TO_PES : Route.L1_WRITE_FROM_PES;
    int stride = l1.mode().stride(l1.doubleWidth());
    touches.add(run(route, Memory.L1BM, EVERY_L1B, l1.address(), stride));
    if (l1.mode() == L1Mode.PE_BROADCAST && l1.doubleWidth()) {
      touches.add(
          run(route, Memory.L1BM, EVERY_L1B, l1.address() + L1Mode.SECOND_WORD_OFFSET, stride));
    }
  }

  private static void addL2(List<Touch> touches, Step.L2Transfer l2) {
    L2Form form = l2.form();
    if (form.readsL1()) {
      touches.add(
          run(
              Route.L1_READ_UPWARDS,
              Memory.L1BM,
              l2.set().members(),
              l2.l1Address(),
              form.l1Stride()));
    }
    if (form.writesL1()) {
      Route route = form.readsL1() ? Route.L1_WRITE_BY_MULTICAST : Route.L1_WRITE_FROM_L2;
      touches.add(run(route, Memory.L1BM, l2.receivers(), l2.receivingAddress(), form.l1Stride()));
    }
    if (form != L2Form.MULTICAST) {
      Route route = form.readsL1() ? Route.L2_WRITE_FROM_L1 : Route.L2_READ_TO_L1;
      touches.add(run(route, Memory.L2BM, EVERY_L1B, l2.l2Address(), form.l2Stride()));
    }
  }

  /** Makes a touch in which each cycle continues where the last one ended. */
  private static Touch run(Route route, Memory memory, int l1bs, int address, int stride) {
    int[] starts = new int[Chip.CYCLES];
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      starts[cycle] = (address + cycle * stride) % memory.size();
    }
    return new Touch(route, memory, l1bs, starts, stride);
  }
}
