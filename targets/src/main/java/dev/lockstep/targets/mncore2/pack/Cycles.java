package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.mncore2.isa.Chip;
import java.util.List;

/**
 * Lets reads take each cycle's value from that same cycle where they can, since only then can it be
 * forwarded. They can where two cycles compute the same, and in cycles whose results nothing uses.
 */
final class Cycles {
  private static final int ALL = (1 << Chip.CYCLES) - 1;

  /** By value and cycle, the first cycle that gives the same. */
  private final int[][] firstEqual;

  /** By value, the cycles that something uses, one bit each. */
  private final int[] used;

  private Cycles(int values) {
    firstEqual = new int[values][];
    used = new int[values];
  }

  static void align(List<Node> nodes, int values) {
    Cycles cycles = new Cycles(values);
    nodes.forEach(cycles::findEqual);
    nodes.reversed().forEach(cycles::align);
  }

  /**
   * Tells whether a node has one result, each cycle of which depends on that cycle's inputs alone.
   */
  private static boolean worksByCycle(Node node) {
    boolean plain = node.results.size() == 1 && !node.isReceived;
    for (List<Node.Part> way : node.alternatives) {
      for (Node.Part part : way) {
        plain &= part.sender == null && part.expression().form().reaches.isEmpty();
      }
      plain &= way.size() == 1 || way.getLast().issue.late();
    }
    return plain;
  }

  private void findEqual(Node node) {
    int[] first = {0, 1, 2, 3};
    boolean byCycle = worksByCycle(node);
    for (int cycle = 1; byCycle && cycle < Chip.CYCLES; cycle++) {
      for (int earlier = cycle - 1; earlier >= 0; earlier--) {
        first[cycle] = areEqual(node, earlier, cycle) ? earlier : first[cycle];
      }
    }
    node.results.forEach(value -> firstEqual[value.number] = first);
  }

  private boolean areEqual(Node node, int one, int other) {
    boolean equal = true;
    for (List<Node.Part> way : node.alternatives) {
      Gate flush = way.getLast().expression().flush();
      equal &=
          flush == null
              || (flush.isFixed() && flush.mask().silences(one) == flush.mask().silences(other));
    }
    for (Use read : node.reads) {
      equal &= !read.isData() || source(read, one) == source(read, other);
    }
    return equal;
  }

  /** Returns a number that is equal for the cycles in which a read gets the same. */
  private int source(Use read, int cycle) {
    int cell = read.cells[cycle];
    return read.value == null
        ? read.access().addresses()[cycle]
        : firstEqual[read.value.number][cell / Chip.BUS_WORDS] * Chip.BUS_WORDS
            + cell % Chip.BUS_WORDS;
  }

  private void align(Node node) {
    int wanted = ALL;
    if (worksByCycle(node)) {
      wanted = used[node.results.getFirst().number];
      for (Use write : node.writes) {
        wanted |= lastingCycles(write);
      }
    }
    for (Use read : node.reads) {
      if (read.value != null) {
        align(read, read.value, wanted == 0 ? ALL : wanted);
      }
    }
  }

  /** Leaves out the cycles that a fixed mask turns off, and those that a later one overwrites. */
  private static int lastingCycles(Use write) {
    if (!write.isData()
        || !write.isPlain()
        || !write.reach.replaces()
        || !write.masksWholeCycles()) {
      return ALL;
    }
    int[] addresses = write.access().addresses();
    int lasting = 0;
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      boolean lasts = !write.silences(cycle);
      for (int later = cycle + 1; later < Chip.CYCLES; later++) {
        lasts &= write.silences(later) || addresses[later] != addresses[cycle];
      }
      lasting |= lasts ? 1 << cycle : 0;
    }
    return lasting;
  }

  private void align(Use read, Value value, int wanted) {
    int[] first = firstEqual[value.number];
    int[] cells = new int[Chip.CYCLES];
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      boolean matters = ((wanted >> cycle) & 1) != 0;
      int cell = read.cells[matters ? cycle : Integer.numberOfTrailingZeros(wanted)];
      int from = first[cell / Chip.BUS_WORDS];
      from = (!matters || first[cycle] == from) ? cycle : from;
      cells[cycle] = from * Chip.BUS_WORDS + cell % Chip.BUS_WORDS;
      used[value.number] |= matters ? 1 << from : 0;
    }
    read.cells = cells;
  }
}
