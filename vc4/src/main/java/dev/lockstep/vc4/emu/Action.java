package dev.lockstep.vc4.emu;

import dev.lockstep.vc4.isa.Chip;

/**
 * A part of an instruction. The interpreter calls each through this interface. Translated code
 * holds them as constants, and the JIT compiler then folds the fields of records and lambdas.
 */
interface Action {
  int LAST_QUAD = Chip.LANES - Chip.QUAD;

  void run(Qpu qpu);

  /** Returns a form that runs faster, but which takes the JIT compiler far longer. */
  default Action inlined() {
    return this;
  }

  /** Applies an operation to all lanes. */
  record Compute(Loops loops, int to, int x, int y) implements Action {
    @Override
    public void run(Qpu qpu) {
      loops.all(qpu.vectors[to], qpu.vectors[x], qpu.vectors[y]);
    }

    @Override
    public Action inlined() {
      return qpu -> loops.allInline(qpu.vectors[to], qpu.vectors[x], qpu.vectors[y]);
    }
  }

  /**
   * Keeps a bulky action out of a first translation. The JIT compiler does not fold the field of a
   * plain class, and so makes a call.
   */
  final class Apart implements Action {
    private final Action action;

    Apart(Action action) {
      this.action = action;
    }

    @Override
    public void run(Qpu qpu) {
      action.run(qpu);
    }

    @Override
    public Action inlined() {
      return action;
    }
  }

  /** Leaves the last quad of a vector in the pipeline. */
  record Latch(int latch, int from) implements Action {
    @Override
    public void run(Qpu qpu) {
      System.arraycopy(qpu.vectors[from], LAST_QUAD, qpu.vectors[latch], 0, Chip.QUAD);
    }
  }

  /** Repeats in every quad what a {@link Latch} left. */
  record Echo(int to, int latch) implements Action {
    @Override
    public void run(Qpu qpu) {
      for (int lane = 0; lane < Chip.LANES; lane += Chip.QUAD) {
        System.arraycopy(qpu.vectors[latch], 0, qpu.vectors[to], lane, Chip.QUAD);
      }
    }
  }
}
