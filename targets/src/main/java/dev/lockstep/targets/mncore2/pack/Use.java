package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One read or write of an operation, and what the {@link Analysis} finds out about it. */
final class Use {
  /** A write belongs to all alternatives of its operation. */
  static final int EVERY = -1;

  static final int MOST_ALTERNATIVES = Integer.SIZE;

  final Node node;

  /** The alternatives that have it, one bit each. */
  int alternatives;

  /** Whether it happens in the last step of its alternative. */
  final boolean late;

  final Form form;
  final Reach reach;

  /** Its operand, if it has one in the PE's memories. */
  final @Nullable Term term;

  /** The writes that a read may see, or that a write may leave in place. */
  final List<Use> writers = new ArrayList<>(2);

  boolean seesInitial;
  boolean live;

  /** The result that a write stores, or the one that is all that a read sees. */
  @Nullable Value value;

  /** For a read of a value, where in the value each cycle begins, with four words to a cycle. */
  int[] cells = Term.WHOLE_BUS.addresses();

  /** The cells that it uses, unless the value is all that matters. */
  @Nullable Web web;

  /** The read of T that an indexed access needs. */
  @Nullable Use index;

  /** Whether it is such a read. */
  boolean isIndex;

  /** How many words of each cycle a read needs. */
  int usedWords;

  /** A member of its set in the search for webs. */
  Use parent = this;

  Use(Node node, int alternatives, boolean late, Form form, Reach reach, @Nullable Term term) {
    this.node = node;
    this.alternatives = alternatives;
    this.late = late;
    this.form = form;
    this.reach = reach;
    this.term = term;
  }

  /** Returns the access as written. A forwarding input has the whole bus. */
  Step.Access access() {
    return (term == null || term.access() == null) ? Term.WHOLE_BUS : term.access();
  }

  boolean isIn(int alternative) {
    return ((alternatives >> alternative) & 1) != 0;
  }

  @Nullable Gate gate() {
    return term == null ? null : term.gate();
  }

  boolean silences(int cycle) {
    Gate gate = gate();
    return gate != null && gate.mask().silences(cycle);
  }

  /** Tells whether a cycle that its mask turns off writes nothing, as all but a wide one does. */
  boolean masksWholeCycles() {
    return term != null && Reach.governedWords(term) == access().words();
  }

  /** Tells whether it is in a memory of the PE that holds data. */
  boolean isData() {
    return term != null && access().memory() != Memory.MASK_REGISTER;
  }

  /** Tells whether its addresses are the same in all PEs, and known. */
  boolean isPlain() {
    Step.Access access = access();
    return term != null
        && !access.indirect()
        && access.adjustedPes() == 0
        && access.memory().host() == access.memory();
  }

  /** Returns its step, counted from the first of an alternative of its operation. */
  int offset(int chosen) {
    return late ? node.lastStep(chosen) : 0;
  }

  /** Tells whether a read can take its value as the unit gave it, by forwarding or through T. */
  boolean takesBus() {
    return value != null
        && usedWords <= access().words()
        && Arrays.equals(cells, Term.WHOLE_BUS.addresses());
  }

  /** Returns the steps from a write to this read, if their cells are in a register file. */
  int registerSteps(Use write) {
    int steps = 1;
    int[] read = access().addresses();
    int[] written = write.access().addresses();
    for (int from = 0; from < Chip.CYCLES; from++) {
      int silent = write.silences(from) ? Reach.governedWords(requireNonNull(write.term)) : 0;
      for (int to = 0; to < Chip.CYCLES; to++) {
        if (written[from] + silent < read[to] + access().words()
            && read[to] < written[from] + write.access().words()
            && silent < write.access().words()) {
          steps = Math.max(steps, Math.ceilDiv(Ports.REGISTER_CYCLES + from - to, Chip.CYCLES));
        }
      }
    }
    return steps;
  }

  /** Returns the same for a read of a value that was stored for its own sake. */
  int valueSteps() {
    int steps = 1;
    for (int to = 0; to < Chip.CYCLES; to++) {
      int from = cells[to] / Chip.BUS_WORDS;
      steps = Math.max(steps, Math.ceilDiv(Ports.REGISTER_CYCLES + from - to, Chip.CYCLES));
    }
    return steps;
  }

  Use root() {
    Use root = this;
    while (root.parent != root) {
      root.parent = root.parent.parent;
      root = root.parent;
    }
    return root;
  }
}
