package dev.lockstep.compiler.schedule;

import java.util.Arrays;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Schedules straight-line code for any VLIW machine. It takes the best of a few list schedules, and
 * then searches for a better order and better choices to make a list schedule from. Long code is
 * searched one stretch after another, so the time is linear. See docs/scheduler.md.
 */
public final class Scheduler {
  /** The most operations that are searched at once. */
  private static final int WHOLE = 256;

  /** In longer code, a stretch of twice this many is searched, and its first half kept. */
  private static final int STRIDE = 40;

  private final Network network;
  private final ListScheduler list;
  private @Nullable Plan best;
  private int bestLength = Integer.MAX_VALUE;

  private Scheduler(DependenceGraph graph, Reservations reservations, Placer placer) {
    network = new Network(graph);
    list = new ListScheduler(network, reservations, placer);
  }

  /**
   * Returns the shortest schedule found. The reservations and the placer are left in the state of
   * that schedule, and claims that were made before stay.
   *
   * @throws StuckException if none is found
   */
  public static Schedule schedule(
      DependenceGraph graph, Reservations reservations, Placer placer, Budget budget) {
    return new Scheduler(graph, reservations, placer).run(budget);
  }

  private Schedule run(Budget budget) {
    int enough = network.lowerBound();
    int[] given = new int[network.size];
    Arrays.setAll(given, op -> op);
    consider(new Plan(network, given, Plan.Choice.PLAIN));
    int stuckAt = list.position();
    if (bestLength > enough) {
      consider(new Plan(network, byHeight(), Plan.Choice.PLAIN));
    }
    if (bestLength > enough && network.size > 0 && network.gaps[0] != DependenceGraph.NO_GAP) {
      consider(new Plan(network, given, Plan.Choice.PLAIN.withCaution(true)));
    }
    if (best == null) {
      throw new StuckException(stuckAt);
    }
    if (bestLength > enough && !budget.isQuick()) {
      consider(search(new Plan(best), enough, budget));
    }
    list.retreat(0);
    list.advanceTo(best, network.size);
    return list.schedule();
  }

  private void consider(Plan plan) {
    list.retreat(0);
    if (list.advanceTo(plan, network.size) && list.length() < bestLength) {
      best = plan;
      bestLength = list.length();
    }
  }

  /** Returns the order in which the operation with the longest way to the end always goes first. */
  private int[] byHeight() {
    PriorityQueue<Integer> ready =
        new PriorityQueue<>(
            (a, b) ->
                network.heights[a] == network.heights[b]
                    ? a - b
                    : network.heights[b] - network.heights[a]);
    int[] waiting = new int[network.size];
    for (int op = 0; op < network.size; op++) {
      waiting[op] = network.incoming[op].length;
      if (waiting[op] == 0) {
        ready.add(op);
      }
    }
    int[] order = new int[network.size];
    for (int position = 0; position < order.length; position++) {
      order[position] = ready.remove();
      for (int successor : network.successors[order[position]]) {
        if (--waiting[successor] == 0) {
          ready.add(successor);
        }
      }
    }
    return order;
  }

  private Plan search(Plan plan, int enough, Budget budget) {
    Annealer annealer = new Annealer(network, list, plan, budget.seed());
    int stretches = network.size <= WHOLE ? 1 : Math.ceilDiv(network.size, STRIDE) - 1;
    list.retreat(0);
    for (int stretch = 0; stretch < stretches; stretch++) {
      int end = stretch == stretches - 1 ? network.size : (stretch + 2) * STRIDE;
      if (!list.advanceTo(plan, end)) {
        break;
      }
      annealer.improve(
          stretch * STRIDE, end, end == network.size ? enough : 0, budget.part(1.0 / stretches));
    }
    return plan;
  }
}
