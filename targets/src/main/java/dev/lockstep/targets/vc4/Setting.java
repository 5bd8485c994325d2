package dev.lockstep.targets.vc4;

import dev.lockstep.vc4.isa.Chip;
import java.util.List;

/**
 * What the code of a kernel takes for granted about its launches.
 *
 * @param available the QPUs that it may use
 * @param twins for each parameter, the first that has the same array
 * @param group the size of a work-group in three dimensions, or nothing if the kernel cannot tell
 */
record Setting(int available, List<Integer> twins, List<Integer> group) {
  /** Ids are below this, so that the 24-bit multiplier takes them whole. */
  static final int MAX_EXTENT = 1 << 24;

  boolean isGrouped() {
    return !group.isEmpty();
  }

  int groupItems() {
    return isGrouped() ? group.get(0) * group.get(1) * group.get(2) : Chip.LANES;
  }

  /** Returns how many QPUs share a work-group. They are a team. */
  int teamSize() {
    return Math.ceilDiv(groupItems(), Chip.LANES);
  }

  int teams() {
    return available / teamSize();
  }

  /** Returns how many QPUs a launch starts. */
  int qpus() {
    return teams() * teamSize();
  }
}
