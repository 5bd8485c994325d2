package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.schedule.Alternative;
import dev.lockstep.compiler.schedule.Claim;
import dev.lockstep.compiler.schedule.DependenceGraph;
import dev.lockstep.compiler.schedule.Latency;
import dev.lockstep.mncore2.check.HazardRule;
import dev.lockstep.mncore2.check.Touch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the scheduler's graph: the claims that do not depend on routing, and the latencies. */
final class Dependences {
  private final DependenceGraph graph = new DependenceGraph();

  /** By pinned memory or by web, what has been written and read. */
  private final Map<Object, Contents> contents = new HashMap<>();

  /** For the operation being added: by predecessor, a latency for each pair of alternatives. */
  private final Map<Node, int[][]> latencies = new LinkedHashMap<>();

  /**
   * Whether the operation being added orders other uses of its cells, and so cannot be left out.
   */
  private boolean ordersOthers;

  private Dependences() {}

  static DependenceGraph of(Analysis analysis) {
    Dependences dependences = new Dependences();
    analysis.nodes.forEach(dependences::add);
    return dependences.graph;
  }

  private void add(Node node) {
    latencies.clear();
    ordersOthers = false;
    for (Use read : node.reads) {
      follow(read);
    }
    node.writes.forEach(this::overwrite);
    List<Alternative> alternatives = new ArrayList<>();
    for (int i = 0; i < node.alternatives.size(); i++) {
      alternatives.add(alternative(node, i));
    }
    boolean pure = !ordersOthers && !node.isReceived;
    for (Use write : node.writes) {
      pure &= write.web != null && !write.web.pinned;
    }
    int op = pure ? graph.addHelper(alternatives) : graph.add(alternatives);
    latencies.forEach((from, table) -> graph.depend(from.number, op, (a, b) -> table[a][b], 0));
    node.reads.forEach(this::addNeeds);
    node.writes.forEach(this::addNeeds);
    if (node.instruction.gap() != Instruction.NO_GAP) {
      graph.suggest(op, node.gap);
    }
  }

  private void addNeeds(Use use) {
    for (int i = 0; i < use.node.alternatives.size(); i++) {
      if (use.isIn(i)) {
        for (Use write : use.writers) {
          if (write.node != use.node) {
            graph.need(use.node.number, i, write.node.number);
          }
        }
        if (use.value != null && use.value.node != use.node) {
          graph.need(use.node.number, i, use.value.node.number);
        }
      }
    }
  }

  private Alternative alternative(Node node, int index) {
    List<Claim> claims = new ArrayList<>();
    for (Node.Part part : node.alternatives.get(index)) {
      int offset = part.offset();
      for (Claim claim :
          part.attachedTo == null ? part.expression().form().claims : List.<Claim>of()) {
        claims.add(new Claim(claim.resource(), offset + claim.offset(), claim.token()));
      }
      if (part.expression().flush() != null) {
        claims.add(Claim.exclusive(Ports.FLUSH, offset));
      }
      if (part.sender != null) {
        int[][] table = table(part.sender, node);
        for (int[] row : table) {
          row[index] = Math.max(row[index], 1);
        }
      }
    }
    for (Use write : node.writes) {
      if (write.web != null && (write.web.pinned || write.web.isMask())) {
        claims.add(Claim.exclusive(Ports.writePort(write.access().memory()), write.offset(index)));
      }
    }
    // A step with `noforward` does not fill the turnaround register.
    if (node.isReceived || node.lastStep(index) > 0) {
      claims.add(new Claim(Ports.FLOW, 0, Ports.FORWARDED));
    }
    return new Alternative(claims, node.isMove() ? 0 : node.lastStep(index) + 1);
  }

  private @Nullable Contents contents(Use use) {
    Web web = use.web;
    Object key = (web != null && !web.pinned) ? web : use.reach.space();
    return (use.term != null && web == null)
        ? null
        : contents.computeIfAbsent(key, _ -> new Contents());
  }

  private void follow(Use read) {
    Contents cells = contents(read);
    if (cells != null) {
      cells.apply(read, _ -> {});
    }
    if (read.value == null) {
      read.writers.forEach(write -> link(write, read, latency(write, read)));
      return;
    }
    int steps = (read.takesBus() && !read.isIndex) ? 1 : read.valueSteps();
    if (read.web != null) {
      steps = Math.min(steps, read.registerSteps(read.writers.getFirst()));
    }
    link(read.value.node, Use.EVERY, true, read, steps);
  }

  private static int latency(Use write, Use read) {
    if (read.isData()) {
      boolean local = read.web != null && read.web.pinned && read.access().memory().isLocal();
      return local ? Ports.LOCAL_STEPS : read.registerSteps(write);
    }
    // An MV is issued before the step of its time, and a wait is over before its step begins.
    int steps = (write.form.isMove() || (write.form.waits && !read.form.isMove())) ? 0 : 1;
    for (Touch written : write.form.touches) {
      for (Touch seen : read.form.touches) {
        steps = Math.max(steps, HazardRule.steps(written, seen));
      }
    }
    return steps;
  }

  private void overwrite(Use write) {
    int afterRead = write.form.isMove() ? 1 : 0;
    requireNonNull(contents(write))
        .apply(
            write,
            run -> {
              ordersOthers |=
                  run.readers() != null
                      || run.writers().size()
                          >= (write.reach.replaces() ? 1 : Contents.REMEMBERED - 1);
              run.writers().forEach(old -> link(old, write, old.form.isMove() ? 0 : 1));
              for (Contents.Readers old = run.readers(); old != null; old = old.rest()) {
                link(old.use(), write, old.use().form.isMove() ? 0 : afterRead);
              }
            });
  }

  private void link(Use from, Use to, int steps) {
    link(from.node, from.alternatives, from.late, to, steps);
  }

  private void link(Node from, int alternatives, boolean late, Use to, int steps) {
    if (from == to.node) {
      return;
    }
    int[][] table = table(from, to.node);
    for (int b = 0; b < to.node.alternatives.size(); b++) {
      Node.Part first = to.node.alternatives.get(b).getFirst();
      int wait = (first.attachedTo != null && first.inputs.contains(to)) ? 0 : steps;
      for (int a = 0; a < table.length && to.isIn(b); a++) {
        if (((alternatives >> a) & 1) != 0) {
          table[a][b] = Math.max(table[a][b], (late ? from.lastStep(a) : 0) + wait - to.offset(b));
        }
      }
    }
  }

  private int[][] table(Node from, Node to) {
    return latencies.computeIfAbsent(
        from,
        _ -> {
          int[][] table = new int[from.alternatives.size()][to.alternatives.size()];
          for (int[] row : table) {
            Arrays.fill(row, Latency.NONE);
          }
          return table;
        });
  }
}
