package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;

/** Finds the part of a PE step that writes a cell. {@link Feeds} says what flows into that part. */
final class StepLineage {
  private final Lineage lineage;
  private final Step step;
  private final Block block;
  private final Feeds feeds;

  /** The cell's unit, if that is a PE. */
  private final int pe;

  StepLineage(Lineage lineage, ChipState chip, Step step) {
    this.lineage = lineage;
    this.step = step;
    pe = lineage.unit;
    block = chip.block(lineage.unit * Chip.L2BS / lineage.state.level().units());
    feeds = new Feeds(lineage, block, step);
  }

  void follow() {
    if (step.flow() == Step.Flow.NOP) {
      return;
    }
    switch (lineage.state) {
      case MASK -> flags();
      case FORWARD -> forwarded(lineage.address / Bus.SIZE, lineage.address % Bus.SIZE);
      case MATRIX -> matrix();
      case L1BM, L2BM -> transfers();
      default ->
          step.stores().stream()
              .filter(store -> lineage.state.is(store.access().memory()))
              .forEach(this::store);
    }
    block.rows.sweep();
  }

  private void store(Step.Store store) {
    Step.Access access = store.access();
    boolean isBase = access.memory().host() != access.memory();
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      int word =
          isBase ? access.words() - 1 : lineage.address - block.memories.address(access, cycle, pe);
      int enabled = (word >= 0 && word < access.words()) ? enabled(store, cycle, word) : 0;
      if (enabled == 0) {
        continue;
      }
      lineage.begin(feeds.action(store.unit()) + ", cycle " + cycle);
      feeds.result(store.unit(), pe, cycle, word);
      feeds.addressing(access, pe, cycle);
      if (store.masked()) {
        feeds.mask(pe, cycle);
      }
      if (enabled != -1) {
        lineage.add("kept half", lineage.state, pe, lineage.address, null);
      }
    }
  }

  private int enabled(Step.Store store, int cycle, int word) {
    if (!store.masked()) {
      return -1;
    }
    Step.Access access = store.access();
    Row[] enables = block.masks.enables(step.mask(), access.words(), access.memory() == Memory.T);
    return enables[Bus.index(cycle, word)].valueIn(pe);
  }

  private void flags() {
    Step.Store store = step.flagStore();
    if (store == null || store.access().addresses()[0] != lineage.address / Chip.CYCLES) {
      return;
    }
    int cycle = lineage.address % Chip.CYCLES;
    lineage.begin("flags of " + feeds.action(store.unit()) + ", cycle " + cycle);
    for (int word = 0; word < (store.unit() == Unit.MAU ? Chip.BUS_WORDS : 2); word++) {
      feeds.result(store.unit(), pe, cycle, word);
    }
    if (store.masked()) {
      feeds.mask(pe, cycle);
    }
  }

  private void forwarded(int bus, int index) {
    if (step.flow() != Step.Flow.NORMAL) {
      return;
    }
    int cycle = index / Chip.BUS_WORDS;
    int word = index % Chip.BUS_WORDS;
    Step.L1Transfer transfer = step.l1();
    if (bus < Unit.ALL.size()) {
      lineage.begin(feeds.action(Unit.ALL.get(bus)) + ", cycle " + cycle);
      feeds.result(Unit.ALL.get(bus), pe, cycle, word);
    } else if (transfer != null && transfer.send() != null) {
      lineage.begin("send to the turnaround register, cycle " + cycle);
      feeds.sent(transfer, transfer.send(), pe, cycle, word);
    }
  }

  private void matrix() {
    Step.MatrixWrite write = step.matrixWrite();
    if (write == null) {
      return;
    }
    int rows = write.twoRows() ? 2 : 1;
    for (int i = 0; i < rows * Chip.CYCLES; i++) {
      int word =
          lineage.address
              - MatrixRegister.address(
                  write.plane(), write.precision(), (write.row() & -rows) + i, 0);
      if (word == 0 || word == 1) {
        lineage.begin("matrix write, cycle " + i / rows);
        feeds.factor(
            "source", write.source(), write.precision(), pe, i / rows, i % rows * 2 + word);
      }
    }
  }

  /** Where both paths write one address, the later cycle wins, and within a cycle L2BM does. */
  private void transfers() {
    Step.L1Transfer l1 = step.l1();
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      if (lineage.state == State.L1BM && l1 != null && l1.send() != null && l1.addressed()) {
        fromPes(l1, l1.send(), cycle);
      }
      if (step.l2() != null) {
        TransferLineage.follow(lineage, step.l2(), cycle);
      }
    }
  }

  private void fromPes(Step.L1Transfer transfer, Step.Send send, int cycle) {
    for (int word = 0; word < L1Unit.words(transfer); word += 2) {
      int offset = lineage.after(L1Unit.address(transfer, cycle, word));
      for (int sender = 0; sender < Chip.PES_PER_L1B; sender++) {
        if (Feeds.l1Offset(transfer, sender, -transfer.rotation()) == offset) {
          lineage.begin(
              (send.reduction() == null
                      ? "send to L1BM"
                      : "reduction " + send.reduction().mnemonic())
                  + ", cycle "
                  + cycle);
          feeds.sent(transfer, send, lineage.unit * Chip.PES_PER_L1B + sender, cycle, word);
          feeds.sent(transfer, send, lineage.unit * Chip.PES_PER_L1B + sender, cycle, word + 1);
          break;
        }
      }
    }
  }
}
