package dev.lockstep.mncore2.emu;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Program;
import org.jspecify.annotations.Nullable;

/** Passes writes on to an observer, with the statement that is running. */
final class Tracer {
  private final WriteObserver observer;
  private Program.@Nullable Entry running;

  Tracer(WriteObserver observer) {
    this.observer = observer;
  }

  void running(Program.Entry entry) {
    running = entry;
  }

  boolean watches(Memory memory, int address) {
    return observer.watches(memory, address);
  }

  /** Reports a write of consecutive addresses in one unit. */
  void wrote(Memory memory, int unit, int address, int count) {
    for (int i = 0; i < count; i++) {
      int cell = (address + i) % memory.size();
      if (observer.watches(memory, cell)) {
        observer.wrote(memory, unit, cell, requireNonNull(running));
      }
    }
  }
}
