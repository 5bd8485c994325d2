package dev.lockstep.vc4.timing;

import static dev.lockstep.vc4.isa.Chip.INSTRUCTION_BYTES;
import static dev.lockstep.vc4.isa.Chip.QPUS_PER_SLICE;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.emu.Observer;
import dev.lockstep.vc4.isa.Chip;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Predicts the cycles that the hardware needs. Each QPU has a clock, which an instruction advances
 * by four and a stall to the time when the thing waited for is ready.
 */
public final class Timing implements Observer {
  private static final int WORDS_PER_LINE = LINE_BYTES / INSTRUCTION_BYTES;

  /** From a read setup to its first vector. */
  private static final int VPM_LATENCY = 3 * Tally.ISSUE_CYCLES;

  /** The writes that a QPU can have queued for the VPM, which takes one vector at a time. */
  private static final int VPM_QUEUE = 2;

  /** What four QPUs share. */
  private final class Slice {
    final Cache instructions = new Cache(4, 4, path::throughL2);
    final Cache uniforms = new Cache(1, 4, path::throughL2);
    final Cache[] texels = {new Cache(4, 1, path::throughL2), new Cache(4, 1, path::throughL2)};
    final Queue[] tmus = {new Queue(), new Queue()};
  }

  /** One QPU's clock, and the times at which what it has asked for is ready. */
  private static final class Clock {
    /** When its latest instruction issued. */
    long now;

    int codeLine = -1;
    Tally[] lineTallies = {};
    Tally tally = new Tally();
    boolean swapsTmus;
    final List<Deque<Long>> lookups = List.of(new ArrayDeque<>(), new ArrayDeque<>());
    long vpmReady;

    /** For loads and for stores. */
    final long[] dmaDone = new long[2];

    void stall(Stall cause, long until) {
      if (until > now) {
        tally.stalls[cause.ordinal()] += until - now;
        now = until;
      }
    }
  }

  private final Emulator emulator;
  private final Costs costs;
  private final MemoryPath path;
  private final Slice[] slices = new Slice[Chip.SLICES];
  private final Clock[] clocks = new Clock[Chip.QPUS];
  private final Queue vpm = new Queue();
  private final Queue[] dmaEngines = {new Queue(), new Queue()};
  private final long[] semaphoresChanged = new long[Chip.SEMAPHORES];
  private long mutexChanged;
  private long launches;

  /** By line of the instruction cache, so that few instructions need a search. */
  private final Map<Integer, Tally[]> tallies = new TreeMap<>();

  private Timing(Emulator emulator, Costs costs) {
    this.emulator = emulator;
    this.costs = costs;
    path = new MemoryPath(costs);
    Arrays.setAll(slices, _ -> new Slice());
    Arrays.setAll(clocks, _ -> new Clock());
  }

  /** Times an emulator's launches from the next one on. */
  public static Timing of(Emulator emulator, Costs costs) {
    Timing timing = new Timing(emulator, costs);
    emulator.observe(timing);
    return timing;
  }

  @Override
  public void start() {
    long begin = end() + costs.launch();
    launches++;
    path.clear();
    Arrays.setAll(slices, _ -> new Slice());
    for (int qpu = 0; qpu < clocks.length; qpu++) {
      clocks[qpu] = new Clock();
      clocks[qpu].now = begin;
      clocks[qpu].swapsTmus = true;
    }
  }

  private long end() {
    return Stream.of(clocks)
        .mapToLong(clock -> Math.max(clock.now, Math.max(clock.dmaDone[0], clock.dmaDone[1])))
        .max()
        .orElseThrow();
  }

  @Override
  public long clock(int qpu) {
    return clocks[qpu].now;
  }

  @Override
  public void issue(int qpu, int address) {
    Clock clock = clocks[qpu];
    clock.now += Tally.ISSUE_CYCLES;
    int line = MemoryPath.line(address);
    long fetched = 0;
    if (line != clock.codeLine) {
      clock.codeLine = line;
      clock.lineTallies =
          tallies.computeIfAbsent(
              line, _ -> Stream.generate(Tally::new).limit(WORDS_PER_LINE).toArray(Tally[]::new));
      fetched = slices[qpu / QPUS_PER_SLICE].instructions.fetch(line, clock.now);
    }
    clock.tally = clock.lineTallies[(address / INSTRUCTION_BYTES) & (WORDS_PER_LINE - 1)];
    clock.tally.instructions++;
    clock.stall(Stall.FETCH, fetched);
  }

  @Override
  public void access(int qpu, Access access, int operand) {
    Clock clock = clocks[qpu];
    switch (access) {
      case UNIFORM -> {
        Cache uniforms = slices[qpu / QPUS_PER_SLICE].uniforms;
        clock.stall(Stall.UNIFORM, uniforms.fetch(MemoryPath.line(operand), clock.now));
      }
      case TMU_RESULT -> clock.stall(Stall.TMU, clock.lookups.get(operand).removeFirst());
      case TMU_NO_SWAP -> clock.swapsTmus = operand == 0;
      case VPM_READ_SETUP -> clock.vpmReady = clock.now + VPM_LATENCY;
      case VPM_READ ->
          clock.stall(Stall.VPM, Math.max(clock.vpmReady, vpm.serve(clock.now, 1) - 1));
      case VPM_WRITE ->
          clock.stall(Stall.VPM, vpm.serve(clock.now, 1) - VPM_QUEUE * Tally.ISSUE_CYCLES);
      case DMA_WAIT -> clock.stall(Stall.DMA, clock.dmaDone[operand]);
      // The QPUs come here in the order of time, so only one that was held up finds a later change.
      case SEMAPHORE -> {
        clock.stall(Stall.SEMAPHORE, semaphoresChanged[operand]);
        semaphoresChanged[operand] = clock.now;
      }
      case MUTEX -> {
        clock.stall(Stall.MUTEX, mutexChanged);
        mutexChanged = clock.now;
      }
    }
  }

  @Override
  public void lookUp(int qpu, int unit, int[] addresses) {
    Clock clock = clocks[qpu];
    Slice slice = slices[qpu / QPUS_PER_SLICE];
    // The last two QPUs of a slice swap its TMUs, so that programs which use only one share both.
    int tmu = (clock.swapsTmus && qpu % QPUS_PER_SLICE >= 2) ? 1 - unit : unit;
    long arrival = 0;
    for (int address : addresses) {
      arrival = Math.max(arrival, slice.texels[tmu].fetch(MemoryPath.line(address), clock.now));
    }
    clock
        .lookups
        .get(unit)
        .addLast(MemoryPath.pass(slice.tmus[tmu], costs.tmu(), clock.now, arrival));
  }

  @Override
  public void transfer(int qpu, boolean stores, int address, int rows, int bytes, int pitch) {
    Clock clock = clocks[qpu];
    int direction = stores ? 1 : 0;
    Queue engine = dmaEngines[direction];
    long issued = clock.now;
    long moved = 0;
    for (int row = 0; row < rows; row++) {
      int first = address + row * pitch;
      for (int line = MemoryPath.line(first); line <= MemoryPath.line(first + bytes - 1); line++) {
        moved = Math.max(moved, path.overBus(line, issued));
      }
    }
    // A QPU has one transfer under way in each direction, and one more waits for that.
    clock.stall(Stall.DMA, clock.dmaDone[direction]);
    long busy = rows * (costs.dmaRow() + (long) Math.ceilDiv(bytes, Integer.BYTES));
    clock.dmaDone[direction] = Math.max(engine.serve(clock.now, busy), moved);
  }

  /** Sums up what has run so far. */
  public Profile profile() {
    Tally total = new Tally();
    Map<List<Object>, Profile.Line> lines = new LinkedHashMap<>();
    tallies.forEach(
        (codeLine, words) -> {
          for (int i = 0; i < words.length; i++) {
            if (words[i].instructions > 0) {
              Span span = emulator.span((codeLine * WORDS_PER_LINE + i) * INSTRUCTION_BYTES);
              List<Object> place = List.of(span.file(), span.line());
              lines
                  .computeIfAbsent(place, _ -> new Profile.Line(span, new Tally()))
                  .tally()
                  .add(words[i]);
              total.add(words[i]);
            }
          }
        });
    Comparator<Profile.Line> cheapFirst = Comparator.comparingLong(line -> line.tally().cycles());
    return new Profile(
        end(),
        launches * costs.launch(),
        total,
        lines.values().stream().sorted(cheapFirst.reversed()).toList());
  }
}
