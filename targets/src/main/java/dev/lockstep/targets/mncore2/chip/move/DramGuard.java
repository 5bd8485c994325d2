package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.mncore2.Extents;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * Watches the writes to an output in DRAM. An MV moves at least 64 long words, so it may write past
 * its data; that must never hit another tensor, or a part of the output that is finished.
 */
public final class DramGuard {
  private final int base;
  private final List<Placement> others;
  private final List<BitSet> finished = Stream.generate(BitSet::new).limit(Chip.GROUPS).toList();

  /** Takes the output's address, and the other tensors in DRAM. */
  public DramGuard(int base, List<Placement> others) {
    this.base = base;
    this.others = others;
  }

  /** Notes that a run of a group is written, of which some long words are data. */
  void write(int group, int address, int length, IntPredicate isData) {
    BitSet done = finished.get(group);
    int next = address < base ? 0 : done.nextSetBit(address - base);
    if (address < base
        || address + length > Memory.DRAM.size()
        || (next >= 0 && next < address - base + length)
        || others.stream().anyMatch(other -> Extents.meets(other, address, address + length))) {
      throw new Unfit(
          "a transfer to DRAM, which is at least 64 long words, would overwrite data; leave that much room after each output");
    }
    for (int offset = 0; offset < length; offset++) {
      done.set(address - base + offset, isData.test(offset));
    }
  }
}
