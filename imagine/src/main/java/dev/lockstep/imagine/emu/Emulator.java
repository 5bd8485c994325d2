package dev.lockstep.imagine.emu;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.RunLimit;
import dev.lockstep.core.Span;
import dev.lockstep.core.Traceable;
import dev.lockstep.imagine.arith.Alu;
import dev.lockstep.imagine.arith.Lanes;
import dev.lockstep.imagine.check.Checker;
import dev.lockstep.imagine.emu.Step.Start;
import dev.lockstep.imagine.emu.Step.Write;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Instruction;
import dev.lockstep.imagine.isa.Loop;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Program;
import dev.lockstep.imagine.isa.Setting;
import dev.lockstep.imagine.isa.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs microcode a cycle at a time. In each, operations read their registers first, and then the
 * results that are due go over their buses into registers. All state starts at zero.
 */
public final class Emulator {
  /** How to run. Each instruction takes one cycle. */
  public record Options(RunLimit limit) {
    public static final Options DEFAULT = new Options(new RunLimit(200_000_000));
  }

  private static final int PATTERN_BITS = 4;
  private static final int PATTERN_DIGITS = Integer.SIZE / PATTERN_BITS;

  private final Program code;
  private final Options options;
  private final Rows rows;
  private final State state;
  private final int clusters;
  private final int[] words;
  private final int[] controller;
  private final Words[] streams;
  private final Alu alu;
  private final Step[] steps;
  private final Sequencer sequencer;
  private final long[] started;
  private final int scratchpadWords;
  private long cycles;

  /**
   * Loads microcode.
   *
   * @throws InputException if it breaks the hardware's rules
   */
  public Emulator(Program code, Options options) {
    this(code, options, steps(code), new Rows(code.machine()));
  }

  private Emulator(Program code, Options options, Step[] steps, Rows rows) {
    Description machine = code.machine();
    this.code = code;
    this.options = options;
    this.steps = steps;
    this.rows = rows;
    clusters = rows.clusters;
    state = new State(machine, rows);
    words = new int[rows.size];
    controller = new int[machine.get(Setting.CONTROLLER_REGISTERS)];
    streams = new Words[machine.get(Setting.STREAMS)];
    Arrays.setAll(streams, _ -> new Words(new int[0]));
    alu = new Alu(words, clusters);
    started = new long[machine.units().size()];
    scratchpadWords = machine.get(Setting.SCRATCHPAD);
    sequencer = new Sequencer(steps, this::iterations);
  }

  private static Step[] steps(Program code) {
    List<Diagnostic> errors =
        Checker.hardware(code).stream()
            .filter(finding -> finding.severity() == Diagnostic.Severity.ERROR)
            .toList();
    if (!errors.isEmpty()) {
      throw new InputException(errors);
    }
    Rows rows = new Rows(code.machine());
    return IntStream.range(0, code.instructions().size())
        .mapToObj(place -> Step.of(code, place, rows))
        .toArray(Step[]::new);
  }

  /** Returns an emulator in the same state, which goes on by itself. */
  public Emulator fork() {
    Emulator fork = new Emulator(code, options, steps, rows);
    System.arraycopy(words, 0, fork.words, 0, words.length);
    System.arraycopy(controller, 0, fork.controller, 0, controller.length);
    System.arraycopy(started, 0, fork.started, 0, started.length);
    Arrays.setAll(fork.streams, port -> streams[port].fork());
    fork.sequencer.copy(sequencer);
    fork.cycles = cycles;

    return fork;
  }

  /** Returns the bytes of its state. */
  public long footprint() {
    return Integer.BYTES * (words.length + Stream.of(streams).mapToLong(Words::length).sum());
  }

  public State state() {
    return state;
  }

  public Program program() {
    return code;
  }

  public long cycles() {
    return cycles;
  }

  /** Returns how many operations a unit has started in active stages. */
  public long operations(Unit unit) {
    return started[unit.id()];
  }

  /** Returns the share of the cycles in which a unit could start nothing else. */
  public double occupancy(Unit unit) {
    return Math.min(
        1, (double) operations(unit) * code.machine().interval(unit.kind()) / Math.max(1, cycles));
  }

  /** Gives a stream its words, which it does not copy. */
  public void stream(int port, int[] input) {
    streams[port] = new Words(input);
  }

  /** Returns the words that a stream was given or has received. */
  public int[] stream(int port) {
    return streams[port].toArray();
  }

  public int streamLength(int port) {
    return streams[port].length();
  }

  /** Returns how many clusters have a location: the microcontroller is there once. */
  public int units(Location location) {
    return location.kind() == Location.Kind.CONTROLLER ? 1 : clusters;
  }

  /** Returns the words that each has there. A stream grows as it is written. */
  public int size(Location location) {
    return location.kind() == Location.Kind.STREAM
        ? streamLength(location.index()) / clusters
        : location.size();
  }

  public int read(Location location, int cluster, int offset) {
    return switch (location.kind()) {
      case STREAM -> streams[location.index()].get(offset * clusters + cluster);
      case CONTROLLER -> controller[location.index() + offset];
      default -> words[state.row(location, offset) + cluster];
    };
  }

  /** Sets a word anywhere but in a stream. */
  public void write(Location location, int cluster, int offset, int word) {
    if (location.kind() == Location.Kind.CONTROLLER) {
      controller[location.index() + offset] = word;
    } else {
      boolean isCondition =
          location.kind() == Location.Kind.REGISTER
              && code.machine().files().get(location.owner()).isCondition();
      words[state.row(location, offset) + cluster] = isCondition ? Lanes.truth(word != 0) : word;
    }
  }

  int streamPosition(int port) {
    return streams[port].length() - streams[port].remaining();
  }

  /** Runs one instruction, as {@link Traceable#trace} describes. */
  public Optional<Traceable.Write> trace(Traceable.Cell cell) {
    Optional<Traceable.Write> origin =
        sequencer.prepare()
            ? new Lineage(this, rows, steps[sequencer.place], cell.unit()).origin(cell)
            : Optional.empty();
    step();
    return origin;
  }

  /** Returns the instruction that runs next, or nothing at the end. */
  public Optional<Instruction> next() {
    // Loops are not entered before the first cycle, since their counts may not be bound yet.
    boolean more = cycles == 0 ? sequencer.place < steps.length : sequencer.prepare();
    return more ? Optional.of(code.instructions().get(sequencer.place)) : Optional.empty();
  }

  /** Tells whether a software-pipeline stage has effect in the next cycle. */
  boolean isActive(int stage) {
    return stage >= sequencer.lowStage && stage <= sequencer.highStage;
  }

  private boolean step() {
    if (!sequencer.prepare()) {
      return false;
    }
    if (cycles >= options.limit().instructions()) {
      Span place = code.instructions().get(sequencer.place).span();
      throw new InputException(options.limit().reached(place, "the kernel"));
    }
    Step step = steps[sequencer.place];
    for (Start start : step.starts()) {
      if (isActive(start.stage())) {
        started[start.operation().unit().id()]++;
        start(start, start.ring() + rows.turn(cycles + start.delay()));
      }
    }
    int turn = rows.turn(cycles);
    for (Write write : step.writes()) {
      if (!isActive(write.stage())) {
        continue;
      }
      if (write.isCondition()) {
        alu.condition(write.to(), write.ring() + turn);
      } else {
        System.arraycopy(words, write.ring() + turn, words, write.to(), clusters);
      }
    }
    cycles++;
    sequencer.advance();
    return true;
  }

  /**
   * Runs up to a number of instructions, and returns how many there were.
   *
   * @throws InputException if one leaves a stream or the scratchpad, or passes the limit
   */
  public long run(long most) {
    long count = 0;
    while (count < most && step()) {
      count++;
    }
    return count;
  }

  private void start(Start start, int to) {
    Opcode opcode = start.opcode();
    switch (opcode) {
      case SELECT -> alu.select(to, start.a(), start.b(), start.c());
      case SPREAD, SPREAD_WT -> {
        for (int i = 0; i < clusters; i++) {
          words[to + i] = words[scratchpad(start, i)];
        }
      }
      case SPWRITE -> {
        for (int i = 0; i < clusters; i++) {
          words[scratchpad(start, i)] = words[start.b() + i];
        }
      }
      case COMMUCPERM, COMMCLPERM -> {
        for (int i = 0; i < clusters; i++) {
          words[to + i] = words[start.a() + sender(start, i)];
        }
      }
      case DATA_IN -> input(start).read(words, to, clusters);
      case DATA_OUT -> output(start).write(words, start.a(), clusters);
      case CONST, UCREAD, TEST -> control(start, to);
      default -> {
        alu.apply(opcode, to, start.a(), start.b());
        if (opcode.results() > 1) {
          alu.applySecond(opcode, to + rows.ringSize(), start.a(), start.b());
        }
      }
    }
  }

  /** A pattern has eight digits, so with more clusters it serves each eight alike. */
  int sender(Start start, int cluster) {
    int sender =
        start.opcode() == Opcode.COMMCLPERM
            ? words[start.b() + cluster]
            : (cluster & -PATTERN_DIGITS)
                | ((controller[start.address()] >>> (cluster * PATTERN_BITS))
                    & (PATTERN_DIGITS - 1));
    return (sender >= 0 && sender < clusters) ? sender : Math.floorMod(sender, clusters);
  }

  private void control(Start start, int to) {
    if (start.opcode() == Opcode.TEST) {
      sequencer.tested =
          Arrays.stream(words, start.a(), start.a() + clusters).anyMatch(word -> word != 0);
    } else if (start.opcode() == Opcode.UCREAD) {
      Arrays.fill(words, to, to + clusters, controller[start.address()]);
    } else {
      System.arraycopy(start.operation().value(), 0, words, to, clusters);
      if (start.address() != Instruction.ABSENT) {
        controller[start.address()] = words[to];
      }
    }
  }

  int scratchpad(Start start, int cluster) {
    long address = (long) start.address() + words[start.a() + cluster];
    if (address < 0 || address >= scratchpadWords) {
      throw fault(
          start.operation().span(),
          "scratchpad",
          "cluster %s uses word %s of a scratchpad of %s"
              .formatted(cluster, address, scratchpadWords));
    }
    return rows.scratchpad + (int) address * clusters + cluster;
  }

  private Words input(Start start) {
    Words stream = streams[start.address()];
    if (stream.remaining() < clusters) {
      throw fault(
          start.operation().span(),
          "stream",
          "stream %s is read past its end: of its %s words %s are left, and the clusters take %s"
              .formatted(start.address(), stream.length(), stream.remaining(), clusters));
    }
    return stream;
  }

  private Words output(Start start) {
    Words stream = streams[start.address()];
    if (stream.length() + clusters > Words.MOST) {
      throw fault(
          start.operation().span(), "limit", "a stream has at most " + Words.MOST + " words");
    }
    return stream;
  }

  private long iterations(Loop loop) {
    return switch (loop.control()) {
      case COUNT -> loop.argument();
      case UCRF -> Integer.toUnsignedLong(controller[loop.argument()]);
      case WHILE -> 1;
      case STREAM -> {
        Unit port = code.machine().units(Unit.Kind.STREAM).get(loop.argument());
        int reads = code.count(port, Opcode.DATA_IN, loop.first(), loop.last());
        yield Math.ceilDiv(streams[loop.argument()].remaining(), reads * clusters);
      }
    };
  }

  private InputException fault(Span span, String rule, String message) {
    return new InputException(Diagnostic.error(span, rule, "in cycle " + cycles + ", " + message));
  }
}
