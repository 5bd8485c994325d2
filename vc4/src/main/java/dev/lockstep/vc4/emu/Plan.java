package dev.lockstep.vc4.emu;

import dev.lockstep.vc4.arith.Operation;
import java.util.ArrayList;
import java.util.List;

/** The actions of an instruction while it is being decoded. */
final class Plan {
  private final List<Wait> waits = new ArrayList<>();
  private final List<Action> actions = new ArrayList<>();
  private boolean isLocal = true;

  void add(Action action) {
    actions.add(action);
  }

  /** Adds an action that reaches beyond the registers. */
  void addAccess(Action action) {
    isLocal = false;
    add(action);
  }

  void addAccess(Wait wait, Action action) {
    waits.add(wait);
    addAccess(action);
  }

  void compute(Operation operation, int to, int x, int y, When when) {
    Loops loops = Loops.of(operation);
    if (when.isAlways()) {
      add(new Action.Compute(loops, to, x, y));
    } else {
      add(
          new Action.Apart(
              qpu -> loops.some(qpu.vectors[to], qpu.vectors[x], qpu.vectors[y], when.lanes(qpu))));
    }
  }

  void move(int to, int from, When when) {
    if (to != from) {
      compute(Operation.MOVE, to, from, from, when);
    }
  }

  Decoded finish(long word) {
    return new Decoded(word, waits.toArray(new Wait[0]), actions.toArray(new Action[0]), isLocal);
  }
}
