package dev.lockstep.vc4.emu;

import dev.lockstep.vc4.isa.Chip;

/**
 * A part of an instruction. The interpreter calls each through this interface. Translated code
 * holds them as constants, and the JIT compiler then folds the fields of records and lambdas.
 */
interface Action {
  int LAST_QUAD = Chip.LANES - Chip.QUAD;

  void run(Qpu qpu);

  /**
   * Keeps a bulky action out of translated code, where the JIT compiler would spend longer on each
   * copy than it saves. It does not fold the field of a plain class, and so makes a call.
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
