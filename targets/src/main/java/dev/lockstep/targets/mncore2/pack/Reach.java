package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The cells of one space that an expression reads or writes.
 *
 * @param space a {@link Memory}, the name of a virtual value, or one of the constants here
 * @param runs pairs of a first cell and the one after the last
 * @param replaces whether a write leaves nothing of the old contents, in any unit
 */
record Reach(Object space, int[] runs, boolean writes, boolean replaces) {
  static final String MATRIX = "matrix register";

  /** Stands for the order of waits, MVs and what they guard. */
  static final String WAITS = "waits";

  static final String TAGS = "tags";

  /** What a forwarding input reaches. */
  static final Reach NOTHING = new Reach("no space", new int[0], false, false);

  /** Makes a reach of consecutive cells, which wrap at the end of a memory. */
  static Reach of(Object space, int first, int count, boolean writes, boolean replaces) {
    int size = space instanceof Memory memory ? memory.size() : Integer.MAX_VALUE;
    int[] runs =
        first + count <= size
            ? new int[] {first, first + count}
            : new int[] {0, Math.min(first, first + count - size), first, size};
    return new Reach(space, runs, writes, replaces);
  }

  /** Returns what an operand reaches. A base register decides about all of its memory. */
  static Reach of(Term term, boolean writes) {
    Step.Access access = requireNonNull(term.access());
    Memory memory = access.memory();
    Object space = term.name() == null ? memory.host() : term.name();
    if (memory == Memory.MASK_REGISTER) {
      return of(space, access.addresses()[0], 1, writes, true);
    }
    if (access.indirect() || memory.host() != memory) {
      return of(space, 0, memory.host().size(), writes, false);
    }
    Gate gate = term.gate();
    BitSet cells = new BitSet();
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      int first = (gate != null && gate.mask().silences(cycle)) ? governedWords(term) : 0;
      int end = access.adjustedPes() == 0 ? access.words() : 2 * access.words();
      for (int word = first; word < end; word++) {
        cells.set((access.addresses()[cycle] + word) % memory.size());
      }
    }
    boolean sure = access.adjustedPes() == 0 && (gate == null || gate.isFixed());
    return new Reach(space, runs(cells), writes, sure);
  }

  static Reach of(Gate gate) {
    return of(gate.asTerm(), false);
  }

  /** Returns how many words of a cycle a destination's mask turns off. */
  static int governedWords(Term term) {
    Gate gate = term.gate();
    Step.Access access = requireNonNull(term.access());
    boolean all = gate == null || gate.mask().doubleWidth() || access.memory() == Memory.T;
    return access.adjustedPes() != 0 ? 0 : Math.min(access.words(), all ? Chip.BUS_WORDS : 2);
  }

  static int[] runs(BitSet cells) {
    int[] runs = new int[2 * cells.cardinality()];
    int count = 0;
    for (int start = cells.nextSetBit(0); start >= 0; start = cells.nextSetBit(runs[count - 1])) {
      runs[count++] = start;
      runs[count++] = cells.nextClearBit(start);
    }
    return Arrays.copyOf(runs, count);
  }

  boolean meets(Reach other) {
    for (int i = 0; space.equals(other.space) && i < runs.length; i += 2) {
      for (int j = 0; j < other.runs.length; j += 2) {
        if (runs[i] < other.runs[j + 1] && other.runs[j] < runs[i + 1]) {
          return true;
        }
      }
    }
    return false;
  }
}
