package dev.lockstep.compiler.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The operations of straight-line code, numbered from 0 in an order in which they could run one by
 * one. That order is the scheduler's first guess and its last resort.
 */
public final class DependenceGraph {
  /** An operation has no place in a known schedule. */
  static final int NO_GAP = -1;

  /**
   * One operation must follow another.
   *
   * @param distance how many iterations of a loop later; only modulo scheduling looks at edges
   *     where this is not 0
   */
  public record Edge(int from, int to, Latency latency, int distance) {}

  /** An alternative of an operation uses the result of a helper. */
  public record Need(int operation, int alternative, int helper) {}

  private static final class Operation {
    final List<Alternative> alternatives;
    final boolean helper;
    final List<Edge> incoming = new ArrayList<>();
    final List<Edge> outgoing = new ArrayList<>();
    final List<Need> needs = new ArrayList<>();
    int gap = NO_GAP;

    Operation(List<Alternative> alternatives, boolean helper) {
      if (alternatives.isEmpty()) {
        throw new IllegalArgumentException("an operation needs an alternative");
      }
      this.alternatives = List.copyOf(alternatives);
      this.helper = helper;
    }
  }

  private final List<Operation> operations = new ArrayList<>();

  /** Adds an operation, with its likeliest alternative first, and returns its number. */
  public int add(List<Alternative> alternatives) {
    operations.add(new Operation(alternatives, false));
    return size() - 1;
  }

  /** Adds an operation that is left out unless an alternative that {@link #need}s it is chosen. */
  public int addHelper(List<Alternative> alternatives) {
    operations.add(new Operation(alternatives, true));
    return size() - 1;
  }

  public void depend(int from, int to, int latency) {
    depend(from, to, Latency.of(latency), 0);
  }

  public void depend(int from, int to, Latency latency, int distance) {
    if (distance == 0 && from >= to) {
      throw new IllegalArgumentException("operation " + to + " is not after " + from);
    }
    Edge edge = new Edge(from, to, latency, distance);
    operations.get(from).outgoing.add(edge);
    operations.get(to).incoming.add(edge);
  }

  /** Says that an alternative cannot do without a helper. An edge must order the two as well. */
  public void need(int operation, int alternative, int helper) {
    operations.get(operation).needs.add(new Need(operation, alternative, helper));
  }

  /**
   * Records a schedule that is known to work, in which an operation comes {@code gap} after the
   * latest of those before it. The scheduler falls back on it where it finds nothing better.
   */
  public void suggest(int operation, int gap) {
    operations.get(operation).gap = gap;
  }

  public int size() {
    return operations.size();
  }

  public List<Alternative> alternatives(int operation) {
    return operations.get(operation).alternatives;
  }

  public boolean isHelper(int operation) {
    return operations.get(operation).helper;
  }

  public List<Edge> incoming(int operation) {
    return Collections.unmodifiableList(operations.get(operation).incoming);
  }

  public List<Edge> outgoing(int operation) {
    return Collections.unmodifiableList(operations.get(operation).outgoing);
  }

  public List<Need> needs(int operation) {
    return Collections.unmodifiableList(operations.get(operation).needs);
  }

  int gap(int operation) {
    return operations.get(operation).gap;
  }

  /**
   * Returns a length that no schedule is under, from the longest chain and the busiest resource.
   */
  public int lowerBound() {
    return new Network(this).lowerBound();
  }
}
