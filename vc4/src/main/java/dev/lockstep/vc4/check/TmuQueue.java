package dev.lockstep.vc4.check;

import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.Signal;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * How many requests one TMU can have outstanding before each step. Some paths of the graph never
 * run, so only what holds on all of them is reported.
 */
final class TmuQueue {
  /** The guide promises twice as many, but then lanes can get another request's data. */
  static final int RELIABLE_DEPTH = 4;

  /** A set of counts has bit n for n requests. This is the bit for all that are larger. */
  private static final int MANY = 1 << 16;

  private static final int EMPTY = 1;
  private static final int ANY = 2 * MANY - 1;

  private final Paths paths;
  private final int request;
  private final Signal load;
  private final int[] counts;
  private final Deque<Step> changed = new ArrayDeque<>();

  TmuQueue(Paths paths, int tmu) {
    this.paths = paths;
    this.counts = new int[paths.steps().size()];
    this.request = tmu == 0 ? Address.TMU0 : Address.TMU1;
    this.load = tmu == 0 ? Signal.LOAD_TMU0 : Signal.LOAD_TMU1;
    for (Step start : paths.starts) {
      // Other entries can be subroutines, whose callers have made requests.
      allow(start, start.index == 0 ? EMPTY : ANY);
    }
    while (!changed.isEmpty()) {
      Step step = changed.removeFirst();
      int after = after(step);
      step.next.forEach(next -> allow(next, after));
    }
  }

  private void allow(Step step, int more) {
    int known = before(step);
    if ((known | more) != known) {
      counts[step.number] = known | more;
      changed.add(step);
    }
  }

  private int before(Step step) {
    return counts[step.number];
  }

  private int after(Step step) {
    Instruction instruction = paths.at(step.index);
    int set = before(step);
    if (instruction.signal() == load) {
      set = (set >> 1) | (set & (EMPTY | MANY));
    }
    return instruction.writes(request) ? ((set << 1) & ANY) | (set & MANY) : set;
  }

  /** Tells whether a step loads a result that nothing has asked for. */
  boolean starves(Step step) {
    return paths.at(step.index).signal() == load && before(step) == EMPTY;
  }

  /** Tells whether a step's request is the first beyond the reliable depth. */
  boolean overflows(Step step) {
    return paths.at(step.index).writes(request)
        && Integer.numberOfTrailingZeros(after(step)) == RELIABLE_DEPTH + 1;
  }
}
