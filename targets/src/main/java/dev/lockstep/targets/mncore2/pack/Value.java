package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a unit gives in one step. Reads that see nothing else can get it by forwarding, or from a
 * copy in any memory.
 */
final class Value {
  final int number;
  final Node node;

  /** Its destinations; after the analysis, only those that must be written. */
  final List<Use> writes = new ArrayList<>(1);

  final List<Use> reads = new ArrayList<>(2);

  /** The words in each cycle that a copy needs. */
  int words = 2;

  /** Whether the assembler wants all its destinations at double width. */
  boolean wideOnly;

  /** An earlier value that it equals in the first {@link #originalWords} of each cycle. */
  @Nullable Value original;

  int originalWords;

  /** How many operations may read it. */
  int readers;

  Value(int number, Node node) {
    this.number = number;
    this.node = node;
  }

  /** Returns the words in each cycle that anything wants. */
  int wantedWords() {
    int wanted = words;
    for (Use write : writes) {
      wanted = Math.max(wanted, write.access().words());
    }
    return wanted;
  }

  /** Returns the place of a copy at address 0. */
  Step.Access stored() {
    return Term.vector(Memory.GRF0, words);
  }

  /** Returns how a read finds it in a copy at address 0. */
  Step.Access seenBy(Use read) {
    int[] addresses = new int[Chip.CYCLES];
    Arrays.setAll(
        addresses,
        cycle -> read.cells[cycle] / Chip.BUS_WORDS * words + read.cells[cycle] % Chip.BUS_WORDS);
    int width = Math.min(read.access().words(), Math.max(2, read.usedWords));
    return new Step.Access(Memory.GRF0, width, addresses, false, 0);
  }
}
