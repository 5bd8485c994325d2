package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.targets.mncore2.pack.Code;
import java.util.BitSet;
import java.util.List;

/** Which words of LM0 and LM1 hold tensors. The packer may have the rest. */
public final class LocalMemories {
  private static final List<Memory> BOTH = List.of(Memory.LM0, Memory.LM1);

  private final List<BitSet> taken = List.of(new BitSet(), new BitSet());

  public LocalMemories copy() {
    LocalMemories copy = new LocalMemories();
    BOTH.forEach(memory -> copy.of(memory).or(of(memory)));
    return copy;
  }

  BitSet of(Memory memory) {
    return taken.get(BOTH.indexOf(memory));
  }

  public void take(Memory memory, int address, int words) {
    of(memory).set(address, address + words);
  }

  /** Takes the long words at some addresses, if they are all free. */
  public boolean takeLongWords(Memory memory, BitSet addresses) {
    if (of(memory).intersects(addresses)) {
      return false;
    }
    addresses.stream().forEach(address -> take(memory, address, 2));
    return true;
  }

  /** Takes the highest free words of a memory, and returns their address, or -1. */
  int find(Memory memory, int words) {
    for (int at = (memory.size() - words) & -Chip.BUS_WORDS; at >= 0; at -= Chip.BUS_WORDS) {
      int next = of(memory).nextSetBit(at);
      if (next < 0 || next >= at + words) {
        take(memory, at, words);
        return at;
      }
    }
    return -1;
  }

  /**
   * Takes some words of either memory, and returns the first.
   *
   * @throws InputException at {@code span} if there is no room
   */
  public Word reserve(int words, Span span) {
    for (Memory memory : BOTH) {
      int address = find(memory, words);
      if (address >= 0) {
        return Word.at(memory, address);
      }
    }
    throw new InputException(
        Diagnostic.error(
                span,
                "target",
                "this tensor's rows fit no transfer, and local memory has no room for all of it")
            .withFix("pad its rows to a power of two, or to a multiple of 16 long words"));
  }

  /** Tells the packer what is free. */
  void giveRest(Code code) {
    for (Memory memory : BOTH) {
      BitSet words = of(memory);
      for (int from = words.nextClearBit(0); from < memory.size(); ) {
        int to = words.nextSetBit(from) < 0 ? memory.size() : words.nextSetBit(from);
        code.scratch(memory, from, to);
        from = words.nextClearBit(to);
      }
    }
  }
}
