package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Writes that meet in reads, as those of a selection under masks do, and so must go to one place.
 * Unless that place is pinned, the packer chooses it and closes the gaps between its cells.
 */
final class Web {
  final int number;
  final List<Use> uses = new ArrayList<>();

  /** The other writes of the instructions that write it. They need other memories' ports. */
  final List<Use> rivals = new ArrayList<>(0);

  /** Whether an immediate writes it, which keeps it out of LM0. */
  boolean takesImmediate;

  /** Whether its addresses stay as they are written. */
  boolean pinned;

  /** How many operations touch it. */
  int users;

  private int grain = 2;
  private int[] grains = {};

  Web(int number) {
    this.number = number;
  }

  boolean isMask() {
    return uses.getFirst().access().memory() == Memory.MASK_REGISTER;
  }

  /** Numbers the cells that it has. */
  void compact() {
    uses.forEach(use -> grain = Math.max(grain, use.access().words()));
    BitSet used = new BitSet();
    for (Use use : uses) {
      for (int address : use.access().addresses()) {
        used.set(address / grain);
      }
    }
    grains = new int[used.cardinality()];
    for (int i = 0; i < grains.length; i++) {
      grains[i] = used.nextSetBit(i == 0 ? 0 : grains[i - 1] + 1);
    }
  }

  int words() {
    return isMask() ? 1 : grains.length * grain;
  }

  /** Returns the access of one of its uses, if it is placed at address 0. */
  Step.Access view(Use use) {
    Step.Access access = use.access();
    if (pinned) {
      return access;
    }
    int[] addresses = new int[Chip.CYCLES];
    for (int cycle = 0; cycle < Chip.CYCLES && !isMask(); cycle++) {
      int address = access.addresses()[cycle];
      addresses[cycle] = Arrays.binarySearch(grains, address / grain) * grain + address % grain;
    }
    return new Step.Access(access.memory(), access.words(), addresses, false, 0);
  }
}
