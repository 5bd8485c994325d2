package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.Reducer;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.L2Form;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Reduction;
import dev.lockstep.mncore2.isa.Step;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The transfers between one L2BM and the L1BMs under it. */
final class L2Unit {
  private static final int L1BS = Chip.L1BS_PER_L2B;

  /** The most long words that one L1B moves in a step. */
  private static final int RUN = Chip.CYCLES * L2Form.BROADCAST.l1Stride();

  private final L1Memory l1;
  private final PagedMemory l2;
  private final int firstL1b;
  private final @Nullable Tracer tracer;

  /** What the step moves, in the order of L2BM; for a multicast or a reduction, L1B by L1B. */
  private long[] buffer = new long[0];

  L2Unit(L1Memory l1, PagedMemory l2, int l2b, @Nullable Tracer tracer) {
    this.l1 = l1;
    this.l2 = l2;
    this.firstL1b = l2b * L1BS;
    this.tracer = tracer;
  }

  /** Does all the reading of a step, and the writing of L2BM. */
  void start(Step.L2Transfer transfer) {
    if (buffer.length == 0) {
      buffer = new long[L1BS * RUN];
    }
    L2Form form = transfer.form();
    if (!form.readsL1()) {
      l2.read(transfer.l2Address(), buffer, 0, Chip.CYCLES * form.l2Stride());
      return;
    }
    Reduction reduction = transfer.reduction();
    if (reduction != null
        && transfer.set().freeBits() == 0
        && reduction.op() == Reduction.Op.BIT_OR) {
      // This is how `l2bm@n` copies from one L1B.
      collect(transfer, transfer.set().member(), 0);
      l2.write(transfer.l2Address(), buffer, 0, RUN);
      return;
    }
    int count = Chip.CYCLES * form.l1Stride();
    for (int l1b = 0; l1b < L1BS; l1b++) {
      if (transfer.set().contains(l1b)) {
        collect(transfer, l1b, l1b * count);
      } else if (reduction != null) {
        Arrays.fill(
            buffer,
            l1b * count,
            (l1b + 1) * count,
            Reducer.of(reduction, form.sharingL1bs(), false).neutralLongWord());
      }
    }
    if (form.writesL1()) {
      return;
    }
    int places = L1BS / form.sharingL1bs();
    if (reduction != null) {
      ReductionNetwork.fold(reduction, false, buffer, places, form.sharingL1bs(), count);
    }
    for (int place = 0; place < places; place++) {
      for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
        int address = transfer.l2Address() + cycle * form.l2Stride() + place * form.l1Stride();
        l2.write(address, buffer, place * count + cycle * form.l1Stride(), form.l1Stride());
      }
    }
  }

  private void collect(Step.L2Transfer transfer, int l1b, int offset) {
    int count = Chip.CYCLES * transfer.form().l1Stride();
    long[] storage = l1.storage(transfer.l1Address() + count);
    for (int i = 0; i < count; i++) {
      buffer[offset + i] = storage[l1.index(transfer.l1Address() + i, l1b)];
    }
  }

  /** Does one cycle's writing of L1BM. */
  void deliver(Step.L2Transfer transfer, int cycle) {
    L2Form form = transfer.form();
    int receivers = transfer.receivers();
    if (form != L2Form.BROADCAST || receivers != (1 << L1BS) - 1) {
      l1.separate();
    }
    int count = form.l1Stride();
    int address = transfer.receivingAddress() + cycle * count;
    long[] storage = l1.storage(address + count);
    int copies = Shape.l1bs(l1.shape());
    for (int l1b = 0; l1b < L1BS; l1b++) {
      if (((receivers >> l1b) & 1) == 0) {
        continue;
      }
      int from =
          form == L2Form.MULTICAST
              ? transfer.set().partnerOf(l1b) * RUN + cycle * count
              : cycle * form.l2Stride() + l1b / form.sharingL1bs() * count;
      for (int i = 0, to = l1.index(address, l1b); l1b < copies && i < count; i++, to += copies) {
        storage[to] = buffer[from + i];
      }
      if (tracer != null) {
        tracer.wrote(Memory.L1BM, firstL1b + l1b, address, count);
      }
    }
  }
}
