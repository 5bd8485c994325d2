package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * PE steps that are decoded and waiting to run. Each block runs them all before the next starts.
 */
final class Batch implements AutoCloseable {
  private static final int CAPACITY = 256;

  /** Threads start once a block has made this many full rows, about a millisecond's work. */
  private static final int ROWS_BEFORE_THREADS = 1000;

  private final ChipState chip;
  private final int threads;
  private final @Nullable Tracer tracer;
  private final List<Step> steps = new ArrayList<>();
  private final List<Program.Entry> entries = new ArrayList<>();
  private final @Nullable Failure[] failures = new Failure[Chip.L2BS];
  private @Nullable Crew crew;

  private record Failure(int step, Fault fault) {}

  Batch(ChipState chip, int threads, @Nullable Tracer tracer) {
    this.chip = chip;
    this.threads = tracer == null ? Math.min(threads, Chip.L2BS) : 1;
    this.tracer = tracer;
  }

  void add(Step step, Program.Entry entry) {
    steps.add(step);
    entries.add(entry);
    if (steps.size() == CAPACITY) {
      run();
    }
  }

  /** Runs the waiting steps. */
  void run() {
    if (steps.isEmpty()) {
      return;
    }
    if (crew == null
        && threads > 1
        && chip.isSeparate()
        && chip.block(0).rows.fullRowsMade() > ROWS_BEFORE_THREADS) {
      crew = new Crew(threads);
    }
    if (crew == null) {
      runShare(0, 1);
    } else {
      int members = crew.size();
      crew.run(member -> runShare(member, members));
    }
    // The earliest step's failure is the one reported, whichever block met it first.
    Failure first = null;
    for (Failure failure : failures) {
      first =
          (failure != null && (first == null || failure.step() < first.step())) ? failure : first;
    }
    Program.Entry failed = first == null ? null : entries.get(first.step());
    steps.clear();
    entries.clear();
    if (first != null && failed != null) {
      throw first.fault().at(failed);
    }
  }

  private void runShare(int member, int members) {
    Block[] blocks = chip.distinctBlocks();
    int end = blocks.length * (member + 1) / members;
    for (int number = blocks.length * member / members; number < end; number++) {
      for (int i = 0; i < steps.size(); i++) {
        if (tracer != null) {
          tracer.running(entries.get(i));
        }
        try {
          blocks[number].execute(steps.get(i));
        } catch (Fault fault) {
          failures[number] = new Failure(i, fault);
          break;
        }
      }
    }
  }

  @Override
  public void close() {
    if (crew != null) {
      crew.close();
    }
  }
}
