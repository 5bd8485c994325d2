package dev.lockstep.mncore2.emu;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Traceable;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugGet;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.isa.DebugSet;
import dev.lockstep.mncore2.isa.DramLoad;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.isa.Step;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A whole MN-Core 2 chip, which runs machine words and gives the bits that the vendor's emulator
 * does. Its state lasts from one {@link #run} to the next. It is for one thread at a time.
 */
public final class Emulator {
  private static final int TAGS = 1 << PeFields.WAIT_TAG.width();

  /** Threads take longer to start than fewer statements take to run. */
  private static final int WORTH_THREADS = 16;

  private final Options options;
  private final @Nullable Tracer tracer;
  private final ChipState chip;
  private final MoveUnit moves;
  private final DebugPort debug;

  /** For each tag, the finished transfers that nothing has waited for; more than 2 count as 2. */
  private final byte[] finished = new byte[TAGS];

  private boolean lastStepSentAddresses;

  /**
   * How an emulator is set up. Only the last two can change a result.
   *
   * @param threads the most cores to use
   * @param shareRows whether PEs that hold the same values are stored and computed once
   * @param dirty whether on-chip memory starts as repeatable random bits, and not as zeros
   * @param numberedDram whether a long word of DRAM or PDM starts as 0x80000 less its address
   */
  public record Options(int threads, boolean shareRows, boolean dirty, boolean numberedDram) {
    public static final Options DEFAULT =
        new Options(Runtime.getRuntime().availableProcessors(), true, false);

    public Options(int threads, boolean shareRows, boolean dirty) {
      this(threads, shareRows, dirty, false);
    }

    public Options withNumberedDram(boolean numbered) {
      return new Options(threads, shareRows, dirty, numbered);
    }
  }

  public Emulator(Options options) {
    this(options, null);
  }

  /** Makes an emulator that reports writes. It uses one thread. */
  public Emulator(Options options, @Nullable WriteObserver observer) {
    this.options = options;
    tracer = observer == null ? null : new Tracer(observer);
    chip = new ChipState(options, tracer);
    moves = new MoveUnit(chip);
    debug = new DebugPort(chip, tracer);
  }

  /**
   * Runs a program, and passes on what its {@code d get} statements show.
   *
   * @throws InputException at a line that stops the machine, whose state is then unspecified
   */
  public void run(Program program, Consumer<DumpLine> dump) {
    int threads = program.entries().size() < WORTH_THREADS ? 1 : options.threads();
    try (Batch batch = new Batch(chip, threads, tracer);
        Progress progress = Progress.of("running")) {
      int done = 0;
      for (Program.Entry entry : program.entries()) {
        progress.at(done++, program.entries().size());
        try {
          issue(entry, batch, dump);
        } catch (Fault fault) {
          batch.run();
          throw fault.at(entry);
        }
      }
      batch.run();
    }
  }

  /** Marks a transfer with a tag as finished, as one from the host does. */
  public void signal(int tag) {
    finished[tag] = (byte) Math.min(2, finished[tag] + 1);
  }

  /**
   * Returns the long word at an address, which in a PE memory must be even.
   *
   * @param unit the PE, L1B, L2B or group, numbered over the whole chip
   */
  public long read(Memory memory, int unit, int address) {
    return debug.longWord(memory, unit, address, true);
  }

  /** Returns the value at any address, without a sign. */
  public long read(State state, int unit, int address) {
    Objects.checkIndex(unit, state.level().units());
    Objects.checkIndex(address, state.size());
    if (state.level() != Level.PE) {
      return read(state.memory(), unit, address);
    }
    Block block = chip.block(unit / Chip.PES_PER_L2B);
    return Integer.toUnsignedLong(
        switch (state) {
          case MASK -> block.masks.flagsIn(unit, address / Chip.CYCLES, address % Chip.CYCLES);
          case FORWARD -> block.forwardedIn(unit, address);
          case MATRIX -> block.matrix.get(address).valueIn(unit);
          default -> block.memories.cells(state.memory()).get(address).valueIn(unit);
        });
  }

  /**
   * Returns an emulator in the same state, without an observer. They share what neither changes, so
   * only one of them may be used at a time.
   */
  public Emulator fork() {
    Emulator fork = new Emulator(options);
    fork.chip.copyFrom(chip);
    fork.moves.addressTable().copyFrom(moves.addressTable());
    System.arraycopy(finished, 0, fork.finished, 0, TAGS);
    fork.lastStepSentAddresses = lastStepSentAddresses;
    return fork;
  }

  /** Gives its memory to its forks to use again. It must not be used afterwards. */
  public void discard() {
    chip.discard();
  }

  /** Returns about how many bytes its memories take. */
  public long footprint() {
    return chip.bytes();
  }

  /** Tells what a statement would make a cell from, if it ran now and wrote that cell. */
  public Optional<Traceable.Write> explain(Program.Entry entry, Traceable.Cell cell) {
    Lineage lineage = new Lineage(cell);
    if (entry.statement() instanceof PeWord word) {
      new StepLineage(lineage, chip, word.decode()).follow();
    } else {
      TransferLineage.follow(lineage, entry.statement(), moves);
    }
    return lineage.write(entry);
  }

  /** Sets the cells that a range selects, as {@code d set} does, but in PDM and DRAM too. */
  public void write(DebugRange range, long... longWords) {
    debug.set(range, longWords);
  }

  private void issue(Program.Entry entry, Batch batch, Consumer<DumpLine> dump) {
    Statement statement = entry.statement();
    if (statement instanceof PeWord word) {
      step(word.decode(), entry, batch);
      return;
    }
    Move move = statement.move();
    if (move == null
        || move.source().memory() == Memory.L2BM
        || move.destination().memory() == Memory.L2BM) {
      batch.run();
    }
    if (tracer != null) {
      tracer.running(entry);
    }
    if (move != null) {
      moves.execute(move);
      signal(move.tag());
    } else if (statement instanceof DebugSet set) {
      debug.set(set.range(), set.payload());
    } else if (statement instanceof DebugGet get) {
      debug.get(get, dump);
    } else if (statement instanceof DramLoad load) {
      chip.paged(Memory.DRAM, load.group())
          .write(load.address(), load.payload(), 0, load.payload().length);
    }
  }

  private void step(Step step, Program.Entry entry, Batch batch) {
    if (step.waitTag() != 0) {
      await(step.waitTag());
    }
    Step.DarSend send = step.darSend();
    if (send != null) {
      batch.run();
      moves.addressTable().send(send, lastStepSentAddresses, chip);
    }
    lastStepSentAddresses = send != null;
    if (step.darWrite()) {
      moves.addressTable().write();
    }
    Step.Operand x = step.alu() == null ? null : step.alu().x();
    if (x != null && x.input() == Input.L2B_ID && !chip.isSeparate()) {
      batch.run();
      chip.separate();
    }
    if (step.flow() != Step.Flow.NOP) {
      batch.add(step, entry);
    }
  }

  private void await(int tag) {
    if (finished[tag] != 1) {
      String name = MvFields.tagName(tag);
      throw new Fault(
          "wait",
          finished[tag] == 0
              ? "this wait can never end: no transfer with tag " + name + " is left to wait for"
              : "two MVs with tag " + name + " are outstanding; wait for each before the next");
    }
    finished[tag] = 0;
  }
}
