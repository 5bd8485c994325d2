package dev.lockstep.compiler.schedule;

import dev.lockstep.compiler.schedule.DependenceGraph.Edge;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Placements of a loop's operations, in which times an interval apart use the same resources.
 * Unlike {@link Reservations} it takes placements that break the rules, and counts the breaches.
 */
final class ModuloTable {
  static final int LIFTED = -1;

  final int interval;
  final Routing routing;
  final int[] times;
  final int[] chosen;
  final Claim[][][] claims;
  final Edge[][] incoming;
  final Edge[][] outgoing;

  private final int[] users;

  /** The sum of the operations in each cell, which names the one that is alone there. */
  private final int[] owners;

  private int breaches;

  ModuloTable(DependenceGraph graph, List<Edge> ties, int interval, Routing routing) {
    this.interval = interval;
    this.routing = routing;
    int size = graph.size();
    times = new int[size];
    chosen = new int[size];
    Arrays.fill(chosen, LIFTED);
    claims = new Claim[size][][];
    incoming = new Edge[size][];
    outgoing = new Edge[size][];
    Map<Integer, List<Edge>> tiesTo = ties.stream().collect(Collectors.groupingBy(Edge::to));
    Map<Integer, List<Edge>> tiesFrom = ties.stream().collect(Collectors.groupingBy(Edge::from));
    for (int i = 0; i < size; i++) {
      claims[i] =
          graph.alternatives(i).stream()
              .map(each -> each.claims().toArray(Claim[]::new))
              .toArray(Claim[][]::new);
      incoming[i] = joined(graph.incoming(i), tiesTo.get(i));
      outgoing[i] = joined(graph.outgoing(i), tiesFrom.get(i));
    }
    int resources =
        Stream.of(claims)
                .flatMap(Stream::of)
                .flatMap(Stream::of)
                .mapToInt(Claim::resource)
                .max()
                .orElse(0)
            + 1;
    users = new int[resources * interval];
    owners = new int[users.length];
  }

  private static Edge[] joined(List<Edge> edges, @Nullable List<Edge> ties) {
    return Stream.concat(edges.stream(), ties == null ? Stream.empty() : ties.stream())
        .toArray(Edge[]::new);
  }

  /** Counts the resources, dependences and ports that are overtaxed. */
  int conflicts() {
    return breaches + routing.conflicts();
  }

  boolean isValid() {
    return conflicts() == 0 && routing.overflow() == 0;
  }

  private int cell(Claim claim, int time) {
    return claim.resource() * interval + Math.floorMod(time + claim.offset(), interval);
  }

  /** Counts the claims of a placement that others have made already. */
  int clashes(int operation, int alternative, int time) {
    int clashes = 0;
    for (Claim claim : claims[operation][alternative]) {
      clashes += users[cell(claim, time)] > 0 ? 1 : 0;
    }
    return clashes;
  }

  /** Returns the one operation that has the unit of a placement, or {@link #LIFTED}. */
  int occupant(int operation, int alternative, int time) {
    int cell = cell(claims[operation][alternative][0], time);
    return users[cell] == 1 ? owners[cell] : LIFTED;
  }

  /** Returns the least time between the ends of an edge, if they take the given alternatives. */
  int delay(Edge edge, int from, int to) {
    int latency = edge.latency().between(from, to);
    return latency == Latency.NONE ? Integer.MIN_VALUE / 2 : latency - edge.distance() * interval;
  }

  /** Returns by how much an edge is broken. */
  int shortfall(Edge edge) {
    int from = edge.from();
    int to = edge.to();
    return (chosen[from] == LIFTED || chosen[to] == LIFTED)
        ? 0
        : Math.max(0, times[from] + delay(edge, chosen[from], chosen[to]) - times[to]);
  }

  private int shortfalls(int operation) {
    int sum = 0;
    for (Edge edge : incoming[operation]) {
      sum += shortfall(edge);
    }
    for (Edge edge : outgoing[operation]) {
      sum += edge.to() == operation ? 0 : shortfall(edge);
    }
    return sum;
  }

  /** Tells the routing where an operation is, which costs more than all the rest of a move. */
  void route(int operation) {
    routing.place(operation, chosen[operation], times[operation]);
  }

  int breaches() {
    return breaches;
  }

  void place(int operation, int alternative, int time) {
    times[operation] = time;
    chosen[operation] = alternative;
    for (Claim claim : claims[operation][alternative]) {
      int cell = cell(claim, time);
      breaches += users[cell]++ > 0 ? 1 : 0;
      owners[cell] += operation;
    }
    breaches += shortfalls(operation);
  }

  void lift(int operation) {
    breaches -= shortfalls(operation);
    for (Claim claim : claims[operation][chosen[operation]]) {
      int cell = cell(claim, times[operation]);
      breaches -= --users[cell] > 0 ? 1 : 0;
      owners[cell] -= operation;
    }
    chosen[operation] = LIFTED;
  }

  boolean isTroubled(int operation) {
    for (Claim claim : claims[operation][chosen[operation]]) {
      if (users[cell(claim, times[operation])] > 1) {
        return true;
      }
    }
    return routing.isTroubled(operation) || shortfalls(operation) > 0;
  }
}
