package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.vc4.isa.Chip;
import java.util.EnumSet;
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

  /** Tells whether a kernel can tell how its work-items are grouped. */
  static boolean showsGroups(Kernel kernel) {
    for (Node node : kernel.body().all()) {
      Access place = node.place();
      if (node instanceof Node.Barrier
          || node instanceof Node.Shuffle
          || (place != null && place.memory().space() == Space.LOCAL)) {
        return true;
      }
      for (Value value : Region.uses(node)) {
        if (EnumSet.of(Op.LOCAL_ID, Op.GROUP_ID, Op.LOCAL_SIZE).contains(value.op())) {
          return true;
        }
      }
    }
    return false;
  }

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
