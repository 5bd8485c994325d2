package dev.lockstep.vc4.emu;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.RunLimit;
import dev.lockstep.core.Span;
import dev.lockstep.core.Traceable;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The twelve QPUs, on one thread. They take turns in the order of their numbers: one runs until it
 * stalls, ends, or finishes a block after a long turn. That order is the same whether the machine
 * is stepped, interpreted or translated.
 */
public final class Emulator {
  /**
   * How to run.
   *
   * @param limit what a launch may execute, over all its QPUs
   * @param translateAfter how often a block is interpreted before it is translated
   */
  public record Options(RunLimit limit, long translateAfter) {
    public static final Options DEFAULT = new Options(new RunLimit(1_000_000_000));

    public Options(RunLimit limit) {
      this(limit, 20_000);
    }
  }

  /** The instructions after which a QPU that may be polling lets the others run. */
  private static final int TURN = 4096;

  private final Options options;
  private final Shared shared = new Shared();
  private final Code code = new Code(shared.memory);
  private final Qpu[] qpus = new Qpu[Chip.QPUS];
  private final List<Integer> storedUniforms = new ArrayList<>();
  private int launched;
  private int current;
  private long turnLength;
  private long allowance;
  private @Nullable InputException failure;
  private @Nullable Observer nextObserver;

  public Emulator(Options options) {
    this.options = options;
    for (int number = 0; number < qpus.length; number++) {
      qpus[number] = new Qpu(number, shared);
    }
  }

  /** Returns an emulator in the same state, without an observer. */
  public Emulator fork() {
    Emulator fork = new Emulator(options);
    fork.shared.memory.copyFrom(shared.memory);
    System.arraycopy(shared.vpm.words, 0, fork.shared.vpm.words, 0, shared.vpm.words.length);
    System.arraycopy(shared.semaphores, 0, fork.shared.semaphores, 0, Chip.SEMAPHORES);
    fork.shared.mutexHolder =
        shared.mutexHolder == null ? null : fork.qpus[shared.mutexHolder.number];
    fork.shared.interrupts = shared.interrupts;
    fork.code.copyFrom(code);
    for (Qpu qpu : qpus) {
      fork.qpus[qpu.number].copyFrom(qpu);
    }
    fork.storedUniforms.addAll(storedUniforms);
    fork.launched = launched;
    fork.current = current;
    fork.turnLength = turnLength;
    fork.allowance = allowance;
    fork.failure = failure;
    return fork;
  }

  /** Runs one instruction, as {@link Traceable#trace} describes. */
  public Optional<Traceable.Write> trace(Traceable.Cell cell) {
    if (!choose()) {
      return Optional.empty();
    }
    Qpu qpu = qpus[current];
    int address = requireNonNull(qpu.block).addressOf(qpu.index);
    Lineage lineage = new Lineage(qpu, new Instruction(next(qpu).word()), cell);
    shared.lineage = lineage;
    try {
      run(1);
    } finally {
      shared.lineage = null;
    }
    return lineage.write(() -> code.span(address));
  }

  public Memory memory() {
    return shared.memory;
  }

  /** Takes effect with the next launch, or with one that has not begun to run. */
  public void observe(Observer observer) {
    nextObserver = observer;
    if (launched > 0 && allowance == options.limit().instructions()) {
      shared.observer = observer;
      observer.start();
    }
  }

  /** Writes a program to memory, and remembers its lines for messages. */
  public void place(Program program, int address) {
    code.place(program, address);
  }

  /** Places a program clear of all that is mapped, and returns its address. */
  public int place(Program program) {
    int address = shared.memory.allocate(program.bytes());
    place(program, address);
    return address;
  }

  /** Returns the line that the word at an address came from. */
  public Span span(int address) {
    return code.span(address);
  }

  /** Starts a QPU for each list of uniforms. They stay in memory until the next such launch. */
  public void launch(int entry, List<int[]> uniforms) {
    storedUniforms.forEach(shared.memory::release);
    storedUniforms.clear();
    int[] addresses = new int[uniforms.size()];
    for (int qpu = 0; qpu < addresses.length; qpu++) {
      storedUniforms.add(shared.memory.store(uniforms.get(qpu)));
      // Even an empty list takes up a word, which must not be read.
      addresses[qpu] =
          storedUniforms.getLast() + (uniforms.get(qpu).length == 0 ? Integer.BYTES : 0);
    }
    launch(entry, addresses);
  }

  /**
   * Starts a QPU at {@code entry} for each address of uniforms, and stops any that still run.
   * Registers, the VPM, semaphores and the mutex stay as they are.
   */
  public void launch(int entry, int... uniforms) {
    if (uniforms.length < 1 || uniforms.length > Chip.QPUS) {
      throw new IllegalArgumentException("a launch has 1 to " + Chip.QPUS + " QPUs");
    }
    code.forgetChanged();
    failure = null;
    shared.observer = nextObserver;
    for (Qpu qpu : qpus) {
      qpu.reset();
    }
    launched = uniforms.length;
    current = 0;
    turnLength = 0;
    allowance = options.limit().instructions();
    try {
      for (int number = 0; number < launched; number++) {
        qpus[number].uniformPointer = uniforms[number];
        qpus[number].block = code.block(entry, 0);
      }
    } catch (Fault fault) {
      throw fail(List.of(fault.at(code.span(entry), qpus[0])));
    }
    if (shared.observer != null) {
      shared.observer.start();
    }
  }

  /**
   * Runs up to a number of instructions, and returns how many there were.
   *
   * @throws InputException if the machine stops, and again at every call until the next launch
   */
  public long run(long count) {
    if (failure != null) {
      throw failure;
    }
    long done = 0;
    while (done < count && choose()) {
      Qpu qpu = qpus[current];
      if (!canIssue(qpu)) {
        throw fail(deadlock());
      }
      if (allowance == 0) {
        throw fail(List.of(options.limit().reached(place(qpu), qpu.toString())));
      }
      try {
        done += takeTurn(qpu, Math.min(count - done, allowance));
      } catch (Fault fault) {
        throw fail(List.of(fault.at(place(qpu), qpu)));
      }
    }
    return done;
  }

  private long takeTurn(Qpu qpu, long count) {
    Observer observer = shared.observer;
    long before = qpu.executed;
    for (Block block = qpu.block; block != null; block = qpu.block) {
      int from = qpu.index;
      int length = block.instructions.length;
      long left = count - (qpu.executed - before);
      int reached;
      if (observer != null) {
        reached = runObserved(qpu, block, (int) Math.min(length - from, left), observer);
      } else if (left < length - from) {
        reached = block.interpret(qpu, from + (int) left);
      } else {
        reached = block.run(qpu, options.translateAfter());
      }
      qpu.index = reached;
      qpu.executed += reached - from;
      turnLength += reached - from;
      allowance -= reached - from;
      if (reached < length) {
        break;
      }
      leave(qpu, block);
      if (observer != null) {
        break;
      }
      if (turnLength >= TURN) {
        passTurn();
        break;
      }
    }
    return qpu.executed - before;
  }

  /** Runs one instruction, and those after it whose order among the QPUs cannot matter. */
  private static int runObserved(Qpu qpu, Block block, int count, Observer observer) {
    int end = qpu.index + count;
    do {
      observer.issue(qpu.number, block.addressOf(qpu.index));
    } while (block.interpret(qpu, qpu.index + 1) < end && block.isPrivate(qpu.index));
    return qpu.index;
  }

  private void leave(Qpu qpu, Block block) {
    long landing = qpu.landing;
    int next = landing == Qpu.STRAIGHT_ON ? block.addressOf(qpu.index) : (int) landing;
    // If there is no next block, the message points at the last instruction that ran.
    qpu.index--;
    qpu.block = block.endsThread ? null : code.block(next, block.dueAtExit);
    qpu.index = 0;
    qpu.landing = Qpu.STRAIGHT_ON;
  }

  private void passTurn() {
    current = current + 1 == launched ? 0 : current + 1;
    turnLength = 0;
  }

  /**
   * Makes the QPU that runs next the current one, or in a deadlock one that is stalled. Tells
   * whether any has not ended.
   */
  private boolean choose() {
    Observer observer = shared.observer;
    if (observer != null && launched > 0) {
      chooseEarliest(observer);
    }
    int stalled = -1;
    for (int tried = 0; tried < launched; tried++) {
      if (canIssue(qpus[current])) {
        return true;
      }
      stalled = (stalled < 0 && qpus[current].isRunning()) ? current : stalled;
      passTurn();
    }
    current = Math.max(stalled, 0);
    return stalled >= 0;
  }

  private void chooseEarliest(Observer observer) {
    Block block = qpus[current].block;
    if (block != null && block.isPrivate(qpus[current].index)) {
      return;
    }
    long earliest = Long.MAX_VALUE;
    for (int number = 0; number < launched; number++) {
      long clock = observer.clock(number);
      if (clock < earliest && canIssue(qpus[number])) {
        earliest = clock;
        current = number;
      }
    }
  }

  private static boolean canIssue(Qpu qpu) {
    return qpu.isRunning() && next(qpu).canIssue(qpu);
  }

  private static Decoded next(Qpu qpu) {
    return requireNonNull(qpu.block).instructions[qpu.index];
  }

  private Span place(Qpu qpu) {
    return code.span(requireNonNull(qpu.block).addressOf(qpu.index));
  }

  private InputException fail(List<Diagnostic> diagnostics) {
    failure = new InputException(diagnostics);
    return failure;
  }

  private List<Diagnostic> deadlock() {
    List<Diagnostic> diagnostics = new ArrayList<>();
    for (Qpu qpu : qpus) {
      for (Wait wait : qpu.isRunning() ? next(qpu).waits() : new Wait[0]) {
        if (!wait.isOver(qpu)) {
          String message = "deadlock: " + qpu + " waits " + wait.describe(qpu);
          diagnostics.add(Diagnostic.error(place(qpu), "deadlock", message));
        }
      }
    }
    return diagnostics;
  }

  /** Returns the QPU that the next step runs, or nothing at the end. */
  public OptionalInt nextQpu() {
    return (failure != null || choose()) ? OptionalInt.of(current) : OptionalInt.empty();
  }

  /** Returns the address of a QPU's next instruction, or nothing if it is not running. */
  public OptionalInt address(int qpu) {
    Block block = qpus[qpu].block;
    return block == null ? OptionalInt.empty() : OptionalInt.of(block.addressOf(qpus[qpu].index));
  }

  /** Returns the instructions that a QPU has executed over all launches. */
  public long executed(int qpu) {
    return qpus[qpu].executed;
  }

  public long executed() {
    return IntStream.range(0, qpus.length).mapToLong(this::executed).sum();
  }

  /** Returns how often the host has been interrupted. */
  public long interrupts() {
    return shared.interrupts;
  }

  /** Reads a part of the state at an address, in the unit of one QPU if each has its own. */
  public int read(State state, int unit, int address) {
    Qpu qpu = qpus[Objects.checkIndex(unit, state.space().units())];
    Objects.checkIndex(address, state.space().size());
    int vector = address / Chip.LANES;
    int lane = address % Chip.LANES;
    return switch (state) {
      case A -> qpu.vectors[Slot.FILE_A + vector][lane];
      case B -> qpu.vectors[Slot.FILE_B + vector][lane];
      case R -> qpu.vectors[Slot.R0 + vector][lane];
      case FLAGS -> (int) (qpu.flags >>> address) & 1;
      case TMU -> qpu.tmus[vector / Tmu.DEPTH].read(vector % Tmu.DEPTH, lane);
      case VPM -> shared.vpm.words[address];
      case SEMAPHORES -> shared.semaphores[address];
      case MEMORY -> shared.memory.word(address * Integer.BYTES);
    };
  }
}
