package dev.lockstep.compiler.schedule;

import dev.lockstep.compiler.schedule.DependenceGraph.Edge;
import java.util.SplittableRandom;

/**
 * Mends a modulo schedule by moving operations, mostly those in trouble. A move that does harm is
 * sometimes kept, so that a conflict can wander until it meets a gap.
 */
final class ModuloRepair {
  private static final int CONFLICT = 1000;
  private static final double TEMPERATURE = 150;
  private static final int MOST_MOVED = 24;
  private static final int SAMPLES = 24;
  private static final int REACH = 8;
  private static final int CLOCK_STRIDE = 1024;

  /** The moves for each operation that are spent on a valid schedule. */
  private static final int EASING = 100;

  private final ModuloTable table;
  private final SplittableRandom random;
  private final int overflowWeight;

  /** The operation, alternative and time before each step of the move at hand. */
  private final int[] history = new int[3 * MOST_MOVED];

  private int moved;

  ModuloRepair(ModuloTable table, long seed) {
    this.table = table;
    random = new SplittableRandom(seed);
    // One value too many overflows for longer in a longer loop.
    overflowWeight = Math.max(1, CONFLICT / Math.max(2, table.interval / REACH));
  }

  /**
   * Goes on until the schedule is valid or the budget is spent, and then eases a valid one's
   * strain.
   */
  void run(Budget budget) {
    long start = System.nanoTime();
    long tried = 0;
    for (;
        !table.isValid() && (tried % CLOCK_STRIDE != 0 || budget.spent(tried, start) < 1);
        tried++) {
      attempt(pick(), -TEMPERATURE * Math.log(random.nextDouble()), false);
    }
    long end = tried + (long) EASING * table.times.length;
    for (;
        table.isValid()
            && tried < end
            && (tried % CLOCK_STRIDE != 0 || budget.spent(tried, start) < 1);
        tried++) {
      attempt(random.nextInt(table.times.length), -1, true);
    }
  }

  /** Tries a move, and keeps it unless it costs more than an allowance. */
  private void attempt(int operation, double allowance, boolean staysValid) {
    long before = cost();
    int breaches = table.breaches();
    // The routing may win back a conflict if it has one, but seldom more.
    int hope = table.routing.isTroubled(operation) ? CONFLICT : 0;
    moved = 0;
    if (!move(operation)
        || CONFLICT * (table.breaches() - breaches) > Math.max(0, allowance) + hope) {
      undo();
      return;
    }
    route();
    if (cost() - before > allowance || (staysValid && !table.isValid())) {
      undo();
      route();
    }
  }

  private void route() {
    for (int i = 0; i < moved; i++) {
      table.route(history[3 * i]);
    }
  }

  private long cost() {
    return (long) CONFLICT * table.conflicts()
        + (long) overflowWeight * table.routing.overflow()
        + table.routing.strain();
  }

  private int pick() {
    int operation = random.nextInt(table.times.length);
    for (int left = random.nextBoolean() ? SAMPLES : 0;
        left > 0 && !table.isTroubled(operation);
        left--) {
      operation = random.nextInt(table.times.length);
    }
    return operation;
  }

  /**
   * Moves an operation, and trades places with one that is there. Tells whether that was small
   * enough.
   */
  private boolean move(int operation) {
    int alternative = random.nextInt(table.claims[operation].length);
    int from = table.times[operation];
    int unit = table.claims[operation][table.chosen[operation]][0].resource();
    int reach = random.nextInt(REACH) == 0 ? table.interval : 1 + random.nextInt(REACH);
    int shift =
        random.nextInt(2 * REACH) == 0
            ? (random.nextBoolean() ? table.interval : -table.interval)
            : random.nextInt(-reach, reach + 1);
    int other = table.occupant(operation, alternative, from + shift);
    set(operation, alternative, from + shift);
    if (other != ModuloTable.LIFTED && other != operation && random.nextInt(REACH) != 0) {
      set(other, alternativeOn(other, unit), table.times[other] - shift);
    }
    // Pushing by whole intervals costs registers, but leaves every resource as it is.
    int step = random.nextInt(4) == 0 ? table.interval : 1;
    for (int i = 0; i < moved; i++) {
      if (!push(history[3 * i], step)) {
        return false;
      }
    }
    return true;
  }

  private int alternativeOn(int operation, int unit) {
    Claim[][] all = table.claims[operation];
    int first = random.nextInt(all.length);
    for (int i = 0; i < all.length; i++) {
      if (all[(first + i) % all.length][0].resource() == unit) {
        return (first + i) % all.length;
      }
    }
    return table.chosen[operation];
  }

  /** Moves away the neighbours that an operation has come too near. */
  private boolean push(int operation, int step) {
    for (Edge edge : table.incoming[operation]) {
      if (!shift(edge.from(), -Math.ceilDiv(table.shortfall(edge), step) * step)) {
        return false;
      }
    }
    for (Edge edge : table.outgoing[operation]) {
      if (!shift(edge.to(), Math.ceilDiv(table.shortfall(edge), step) * step)) {
        return false;
      }
    }
    return true;
  }

  private boolean shift(int operation, int by) {
    if (by != 0 && moved < MOST_MOVED) {
      set(operation, table.chosen[operation], table.times[operation] + by);
      return true;
    }
    return by == 0;
  }

  private void set(int operation, int alternative, int time) {
    history[3 * moved] = operation;
    history[3 * moved + 1] = table.chosen[operation];
    history[3 * moved + 2] = table.times[operation];
    moved++;
    table.lift(operation);
    table.place(operation, alternative, time);
  }

  private void undo() {
    for (int i = moved - 1; i >= 0; i--) {
      table.lift(history[3 * i]);
      table.place(history[3 * i], history[3 * i + 1], history[3 * i + 2]);
    }
  }
}
