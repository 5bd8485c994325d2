package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.L1Mode;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Reduction;
import dev.lockstep.mncore2.isa.Step;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The transfers between the L1BMs of one L2B and their PEs. */
final class L1Unit {
  private static final int MABS = Chip.MABS_PER_L1B;
  private static final int FAN_IN = 4;
  private static final LazyTable<int[]> OFFSETS = new LazyTable<>(L1Mode.ALL.size() * 2 * MABS * 2);
  private static final LazyTable<int[]> MAB_MAPS =
      new LazyTable<>(L1Mode.ALL.size() * MABS * Shape.COUNT);

  private final Rows rows;
  private final L1Memory memory;
  private final int firstL1b;
  private final @Nullable Tracer tracer;

  /** What the PEs sent last, as they would receive it before any rotation; null if undefined. */
  private @Nullable Bus turnaround;

  private int turnaroundRotation;

  L1Unit(Rows rows, L1Memory memory, int l2b, @Nullable Tracer tracer) {
    this.rows = rows;
    this.memory = memory;
    this.firstL1b = l2b * Chip.L1BS_PER_L2B;
    this.tracer = tracer;
  }

  void copyFrom(L1Unit other, UnaryOperator<Row> take) {
    keep(
        other.turnaround == null ? null : other.turnaround.copy(rows, take),
        other.turnaroundRotation);
  }

  @Nullable Bus turnaround() {
    return turnaround;
  }

  int turnaroundRotation() {
    return turnaroundRotation;
  }

  /** Fills the turnaround register. */
  void keep(@Nullable Bus sent, int rotation) {
    Bus kept = (sent == null || sent.fault != null) ? null : sent;
    if (kept != null) {
      kept.hold(rows);
    }
    if (turnaround != null) {
      turnaround.release(rows);
    }
    turnaround = kept;
    turnaroundRotation = rotation;
  }

  /** Returns what the PEs receive, or null if that is undefined. */
  @Nullable Bus receive(Step.L1Transfer transfer) {
    if (transfer.send() == null) {
      return load(transfer);
    }
    if (turnaround == null || (turnaroundRotation == 0 && rows.shares())) {
      return turnaround;
    }
    Row[] words = new Row[Bus.SIZE];
    for (int i = 0; i < Bus.SIZE; i++) {
      Row row = turnaround.words[i];
      boolean still = turnaroundRotation == 0 || row == rows.zero();
      words[i] =
          rows.widen(
              still ? row : moveMabs(row, L1Mode.DISTRIBUTE, turnaroundRotation),
              rows.leastShape());
    }
    return new Bus(words);
  }

  static int words(Step.L1Transfer transfer) {
    return transfer.doubleWidth() ? Chip.BUS_WORDS : 2;
  }

  /** Returns the levels over which the data of a transfer can vary. */
  private int shape(L1Mode mode) {
    return memory.shape()
        | (mode == L1Mode.PE_BROADCAST ? Shape.UNIFORM : Shape.PE)
        | (mode.sharingMabs() == MABS ? Shape.UNIFORM : Shape.MAB);
  }

  static int address(Step.L1Transfer transfer, int cycle, int word) {
    return transfer.address()
        + cycle * transfer.mode().stride(transfer.doubleWidth())
        + word / 2 * L1Mode.SECOND_WORD_OFFSET;
  }

  private long[] storage(Step.L1Transfer transfer) {
    return memory.storage(address(transfer, Chip.CYCLES, words(transfer) - 1));
  }

  private Bus load(Step.L1Transfer transfer) {
    int shape = shape(transfer.mode());
    int[] offsets = offsets(transfer, transfer.rotation());
    long[] storage = storage(transfer);
    Row[] words = Bus.filled(rows.zero());
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      for (int word = 0; word < words(transfer); word += 2) {
        Row high = rows.make(shape);
        Row low = rows.make(shape);
        split(
            storage,
            memory.index(address(transfer, cycle, word), 0),
            offsets,
            high.lanes,
            low.lanes);
        words[Bus.index(cycle, word)] = rows.settle(high);
        words[Bus.index(cycle, word + 1)] = rows.settle(low);
      }
    }
    return new Bus(words);
  }

  private static void split(long[] storage, int start, int[] offsets, int[] high, int[] low) {
    for (int lane = 0; lane < offsets.length; lane++) {
      long value = storage[(start + offsets[lane]) & (storage.length - 1)];
      high[lane] = (int) (value >>> Integer.SIZE);
      low[lane] = (int) value;
    }
  }

  /** Writes one cycle of what {@link #collect} gave to L1BM. */
  void store(Step.L1Transfer transfer, Bus sent, int cycle) {
    if ((sent.defined().shape() & Shape.L1B) != 0) {
      memory.separate();
    }
    int shape = shape(transfer.mode());
    int[] offsets = offsets(transfer, -transfer.rotation() & (MABS - 1));
    long[] storage = storage(transfer);
    for (int word = 0; word < words(transfer); word += 2) {
      int[] high = rows.lanes(sent.get(cycle, word), shape);
      int[] low = rows.lanes(sent.get(cycle, word + 1), shape);
      int start = memory.index(address(transfer, cycle, word), 0);
      for (int lane = 0; lane < offsets.length; lane++) {
        storage[(start + offsets[lane]) & (storage.length - 1)] =
            Kernel.join(high[lane], low[lane]);
      }
    }
    for (int l1b = 0; tracer != null && l1b < Chip.L1BS_PER_L2B; l1b++) {
      int count = transfer.mode().stride(transfer.doubleWidth());
      tracer.wrote(Memory.L1BM, firstL1b + l1b, address(transfer, cycle, 0), count);
    }
  }

  /** Returns where in the storage each lane's long word lies, from that of the first. */
  private int[] offsets(Step.L1Transfer transfer, int rotation) {
    L1Mode mode = transfer.mode();
    int key =
        ((mode.ordinal() * 2 + (transfer.doubleWidth() ? 1 : 0)) * MABS + rotation) * 2
            + memory.shape();
    int[] offsets = OFFSETS.get(key);
    if (offsets != null) {
      return offsets;
    }
    int shape = shape(mode);
    offsets = new int[Shape.lanes(shape)];
    for (int lane = 0; lane < offsets.length; lane++) {
      int mab = (Shape.mab(shape, lane) + rotation) % MABS;
      int offset = mode.offset(mab, Shape.pe(shape, lane), transfer.doubleWidth());
      offsets[lane] = memory.index(offset, Shape.l1b(shape, lane));
    }
    return OFFSETS.put(key, offsets);
  }

  /** Selects or reduces over the MABs that share a place, and gives them all the result. */
  Bus collect(Step.L1Transfer transfer, Step.Send send, Bus input) {
    Reduction reduction = send.reduction();
    Bus source =
        send.source().converted()
            ? Conversions.widenHalves(rows, input, Chip.BUS_WORDS, true)
            : input;
    int words = send.narrow() ? Chip.BUS_WORDS : words(transfer);
    Row[] sent = Bus.filled(rows.zero());
    for (int high = 0; high < Bus.SIZE; high += 2) {
      if (high % Chip.BUS_WORDS >= words) {
        continue;
      }
      sent[high] = source.words[high];
      sent[high + 1] = source.words[high + 1];
      if (reduction != null) {
        reduce(transfer.mode(), reduction, send.narrow(), sent, high);
      } else if (transfer.mode() != L1Mode.DISTRIBUTE) {
        sent[high] = moveMabs(sent[high], transfer.mode(), send.mab());
        sent[high + 1] = moveMabs(sent[high + 1], transfer.mode(), send.mab());
      }
    }
    Bus result = new Bus(sent).inheriting(input);
    return send.narrow() ? Conversions.pack(rows, result, Conversions.LOW_HALVES, words) : result;
  }

  /**
   * Rotates the MABs by {@code amount} for a distribution; otherwise picks that one of each run.
   */
  private Row moveMabs(Row row, L1Mode mode, int amount) {
    if ((row.shape & Shape.MAB) == 0) {
      return row;
    }
    int run = mode.sharingMabs();
    int shape = run == MABS ? row.shape & ~Shape.MAB : row.shape;
    int key = (mode.ordinal() * MABS + amount) * Shape.COUNT + row.shape;
    int[] sources = MAB_MAPS.get(key);
    if (sources == null) {
      sources = new int[Shape.lanes(shape)];
      for (int lane = 0; lane < sources.length; lane++) {
        int mab = Shape.mab(shape, lane);
        int from = run == 1 ? mab + amount : mab / run * run + amount % run;
        sources[lane] = Shape.lane(row.shape, Shape.l1b(shape, lane), from, Shape.pe(shape, lane));
      }
      sources = MAB_MAPS.put(key, sources);
    }
    return rows.gather(row, sources, shape);
  }

  /** Replaces one long word of a bus by its reduction, in one or two stages of four. */
  private void reduce(L1Mode mode, Reduction reduction, boolean narrow, Row[] words, int high) {
    int shape = words[high].shape | words[high + 1].shape | Shape.MAB;
    int[] highs = rows.lanes(words[high], shape);
    int[] lows = rows.lanes(words[high + 1], shape);
    long[] values = new long[lows.length];
    for (int lane = 0; lane < values.length; lane++) {
      values[lane] = Kernel.join(highs[lane], lows[lane]);
    }
    int run = Shape.l1bs(shape);
    int groups = values.length / run / FAN_IN;
    boolean twoStages = mode.sharingMabs() == MABS;
    ReductionNetwork.fold(reduction, narrow && !twoStages, values, groups, FAN_IN, run);
    if (twoStages) {
      ReductionNetwork.fold(reduction, narrow, values, groups / FAN_IN, FAN_IN, run);
      shape &= ~Shape.MAB;
    }
    words[high] = rows.make(shape);
    words[high + 1] = rows.make(shape);
    int runBits = Integer.numberOfTrailingZeros(run);
    for (int lane = 0; lane < words[high].lanes.length; lane++) {
      long value =
          values[twoStages ? lane : ((lane >> (runBits + 2)) << runBits) | (lane & (run - 1))];
      words[high].lanes[lane] = (int) (value >>> Integer.SIZE);
      words[high + 1].lanes[lane] = (int) value;
    }
  }
}
