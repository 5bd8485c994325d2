package dev.lockstep.compiler.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A dependence graph within one iteration, as the arrays that the inner loops read. */
final class Network {
  final int size;
  final Claim[][][] claims;
  final int[][] durations;
  final DependenceGraph.Edge[][] incoming;
  final int[][] successors;

  /** By operation and alternative, the helpers that it needs. */
  final int[][][] needs;

  /** By operation, the helpers that all of its alternatives need. */
  final int[][] sureNeeds;

  final boolean[] helper;
  final int[] gaps;

  /** The least time from an operation to the end, whichever alternatives are chosen. */
  final int[] tails;

  /** The same for the first alternatives. */
  final int[] heights;

  /** Whether an operation is in every schedule. */
  private final boolean[] certain;

  Network(DependenceGraph graph) {
    size = graph.size();
    claims = new Claim[size][][];
    durations = new int[size][];
    incoming = new DependenceGraph.Edge[size][];
    successors = new int[size][];
    needs = new int[size][][];
    sureNeeds = new int[size][];
    helper = new boolean[size];
    gaps = new int[size];
    tails = new int[size];
    heights = new int[size];
    certain = new boolean[size];
    for (int op = size - 1; op >= 0; op--) {
      copy(graph, op);
      certain[op] |= !helper[op];
      for (int needed : sureNeeds[op]) {
        certain[needed] |= certain[op];
      }
      measure(graph, op);
    }
  }

  private void copy(DependenceGraph graph, int op) {
    List<Alternative> alternatives = graph.alternatives(op);
    claims[op] = new Claim[alternatives.size()][];
    durations[op] = new int[alternatives.size()];
    needs[op] = new int[alternatives.size()][0];
    for (int i = 0; i < alternatives.size(); i++) {
      claims[op][i] = alternatives.get(i).claims().toArray(new Claim[0]);
      durations[op][i] = alternatives.get(i).duration();
    }
    for (DependenceGraph.Need need : graph.needs(op)) {
      if (graph.isHelper(need.helper())) {
        needs[op][need.alternative()] = with(needs[op][need.alternative()], need.helper());
      }
    }
    sureNeeds[op] = new int[0];
    for (int needed : needs[op][0]) {
      boolean always = true;
      for (int[] others : needs[op]) {
        always &= contains(others, needed);
      }
      sureNeeds[op] = always ? with(sureNeeds[op], needed) : sureNeeds[op];
    }
    incoming[op] = withinIteration(graph.incoming(op));
    helper[op] = graph.isHelper(op);
    gaps[op] = graph.gap(op);
  }

  private static DependenceGraph.Edge[] withinIteration(List<DependenceGraph.Edge> edges) {
    List<DependenceGraph.Edge> within = new ArrayList<>(edges);
    within.removeIf(edge -> edge.distance() != 0);
    return within.toArray(new DependenceGraph.Edge[0]);
  }

  private static int[] with(int[] set, int member) {
    int[] larger = Arrays.copyOf(set, set.length + 1);
    larger[set.length] = member;
    return contains(set, member) ? set : larger;
  }

  private static boolean contains(int[] set, int member) {
    for (int other : set) {
      if (other == member) {
        return true;
      }
    }
    return false;
  }

  private void measure(DependenceGraph graph, int op) {
    DependenceGraph.Edge[] outgoing = withinIteration(graph.outgoing(op));
    successors[op] = new int[outgoing.length];
    heights[op] = durations[op][0];
    tails[op] = heights[op];
    for (int duration : durations[op]) {
      tails[op] = Math.min(tails[op], duration);
    }
    for (int i = 0; i < outgoing.length; i++) {
      int to = outgoing[i].to();
      successors[op][i] = to;
      int least = Integer.MAX_VALUE;
      int most = Latency.NONE;
      for (int pair = 0; pair < claims[op].length * claims[to].length; pair++) {
        int latency =
            outgoing[i].latency().between(pair / claims[to].length, pair % claims[to].length);
        least = Math.min(least, latency);
        most = most == Latency.NONE ? latency : most;
      }
      if (least != Latency.NONE && certain[to]) {
        tails[op] = Math.max(tails[op], least + tails[to]);
      }
      if (most != Latency.NONE) {
        heights[op] = Math.max(heights[op], most + heights[to]);
      }
    }
  }

  int lowerBound() {
    int bound = 0;
    // Operations that each hold one of a set of resources alone, when they start, queue for them.
    Map<Set<Integer>, Integer> queues = new HashMap<>();
    for (int op = 0; op < size; op++) {
      Set<Integer> units = certain[op] ? units(op) : Set.of();
      bound = Math.max(bound, certain[op] ? tails[op] : 0);
      if (!units.isEmpty()) {
        queues.merge(units, 1, Integer::sum);
      }
    }
    for (Set<Integer> units : queues.keySet()) {
      int waiting = 0;
      for (Map.Entry<Set<Integer>, Integer> queue : queues.entrySet()) {
        waiting += units.containsAll(queue.getKey()) ? queue.getValue() : 0;
      }
      bound = Math.max(bound, Math.ceilDiv(waiting, units.size()));
    }
    return bound;
  }

  /** Returns the first resource that each alternative holds alone, or none if one has none. */
  private Set<Integer> units(int op) {
    Set<Integer> units = new HashSet<>();
    for (int alternative = 0; alternative < claims[op].length; alternative++) {
      Claim first = null;
      for (Claim claim : claims[op][alternative]) {
        boolean inside = claim.offset() >= 0 && claim.offset() < durations[op][alternative];
        first = (first == null && inside && claim.token() == Claim.EXCLUSIVE) ? claim : first;
      }
      if (first == null) {
        return Set.of();
      }
      units.add(first.resource());
    }
    return units;
  }
}
