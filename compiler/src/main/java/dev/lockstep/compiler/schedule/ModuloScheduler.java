package dev.lockstep.compiler.schedule;

import dev.lockstep.compiler.schedule.DependenceGraph.Edge;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Schedules a loop's body so that an iteration can start once in every interval (Rau, "Iterative
 * Modulo Scheduling", 1994). Operations are placed from the last to the first, each as late as it
 * can be: values then wait least, and a result's destinations are known when it is placed. {@link
 * ModuloRepair} mends what did not fit.
 *
 * <p>Every alternative lists its unit first. All claims count as exclusive, and helpers are issued.
 *
 * @param ties more edges, which may lead backwards within an iteration to keep operations together
 */
public record ModuloScheduler(DependenceGraph graph, List<Edge> ties) {
  /** A window that holds no operation back. */
  public static final int OPEN = Integer.MAX_VALUE / 4;

  private static final long CONFLICT = 1L << 40;
  private static final int OVERFLOW = 200;
  private static final int EARLINESS = 30;

  /** How much further a free time is looked for, where the latest has no registers. */
  private static final int PATIENCE = 4;

  /** Returns the least interval that the units and the recurrences allow. */
  public int bound() {
    int low = resourceBound();
    int high = low;
    while (isOutrun(high)) {
      low = high + 1;
      high = Math.multiplyExact(high, 2);
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      boolean isShort = isOutrun(middle);
      low = isShort ? middle + 1 : low;
      high = isShort ? high : middle;
    }
    return low;
  }

  private int resourceBound() {
    Map<Set<Integer>, Integer> loads = new HashMap<>();
    int bound = 1;
    for (int operation = 0; operation < graph.size(); operation++) {
      Set<Integer> units = new HashSet<>();
      long least = Long.MAX_VALUE;
      for (Alternative alternative : graph.alternatives(operation)) {
        int unit = alternative.claims().getFirst().resource();
        units.add(unit);
        least =
            Math.min(
                least,
                alternative.claims().stream().filter(claim -> claim.resource() == unit).count());
      }
      loads.merge(units, (int) least, Integer::sum);
      bound = Math.max(bound, (int) least);
    }
    for (Set<Integer> units : loads.keySet()) {
      int load =
          loads.entrySet().stream()
              .filter(each -> units.containsAll(each.getKey()))
              .mapToInt(Map.Entry::getValue)
              .sum();
      bound = Math.max(bound, Math.ceilDiv(load, units.size()));
    }
    return bound;
  }

  /**
   * Tells whether a recurrence takes longer than its iterations have, by Bellman and Ford's method.
   */
  private boolean isOutrun(int interval) {
    List<Edge> edges =
        IntStream.range(0, graph.size())
            .boxed()
            .flatMap(each -> graph.incoming(each).stream())
            .toList();
    long carriers =
        edges.stream().filter(edge -> edge.distance() > 0).map(Edge::to).distinct().count();
    long[] earliest = new long[graph.size()];
    for (long round = 0; round <= carriers + 1; round++) {
      boolean grew = false;
      for (Edge edge : edges) {
        long time = earliest[edge.from()] + leastLatency(edge) - (long) edge.distance() * interval;
        grew |= time > earliest[edge.to()];
        earliest[edge.to()] = Math.max(time, earliest[edge.to()]);
      }
      if (!grew) {
        return false;
      }
    }
    return true;
  }

  private int leastLatency(Edge edge) {
    int least = Integer.MAX_VALUE;
    for (int from = 0; from < graph.alternatives(edge.from()).size(); from++) {
      for (int to = 0; to < graph.alternatives(edge.to()).size(); to++) {
        least = Math.min(least, edge.latency().between(from, to));
      }
    }
    return least;
  }

  /**
   * Looks for a schedule, whose times start at 0. The routing is left with the last that was tried,
   * in times that may all be off by the same amount.
   *
   * @param window how far an operation may be after one that follows it in the graph's order. A
   *     small one gives up parallelism for registers.
   */
  public Optional<Schedule> schedule(int interval, int window, Routing routing, Budget budget) {
    ModuloTable table = new ModuloTable(graph, ties, interval, routing);
    int first = 0;
    for (int operation = graph.size() - 1; operation >= 0; operation--) {
      placeLate(table, operation, Math.min(0, first + window));
      first = Math.min(first, table.times[operation]);
    }
    new ModuloRepair(table, budget.seed()).run(budget);
    if (!table.isValid()) {
      return Optional.empty();
    }
    int origin = IntStream.of(table.times).min().orElse(0);
    int[] times = IntStream.of(table.times).map(time -> time - origin).toArray();
    int length =
        IntStream.range(0, times.length)
            .map(i -> times[i] + graph.alternatives(i).get(table.chosen[i]).duration())
            .max()
            .orElse(0);
    return Optional.of(new Schedule(times, table.chosen, length));
  }

  private static void placeLate(ModuloTable table, int operation, int limit) {
    int conflicts = table.conflicts();
    int overflow = table.routing.overflow();
    long strain = table.routing.strain();
    long least = Long.MAX_VALUE;
    int bestAlternative = 0;
    int bestTime = 0;
    for (int alternative = 0; alternative < table.claims[operation].length; alternative++) {
      int latest = limit;
      for (Edge edge : table.outgoing[operation]) {
        int to = table.chosen[edge.to()];
        latest =
            to == ModuloTable.LIFTED
                ? latest
                : Math.min(latest, table.times[edge.to()] - table.delay(edge, alternative, to));
      }
      for (int time = latest, left = PATIENCE; time > latest - table.interval && left > 0; time--) {
        if (table.clashes(operation, alternative, time) * CONFLICT > least) {
          continue;
        }

        table.place(operation, alternative, time);
        table.route(operation);
        int added = table.conflicts() - conflicts;
        int spilt = table.routing.overflow() - overflow;
        long cost =
            added * CONFLICT
                + (long) OVERFLOW * spilt
                + table.routing.strain()
                - strain
                + (long) EARLINESS * (limit - time);
        // The routing keeps it, as a short move costs less there than a new placement.
        table.lift(operation);
        left -= added > 0 ? 0 : spilt > 0 ? 1 : PATIENCE;
        if (cost < least) {
          least = cost;
          bestAlternative = alternative;
          bestTime = time;
        }
      }
    }
    table.place(operation, bestAlternative, bestTime);
    table.route(operation);
  }
}
