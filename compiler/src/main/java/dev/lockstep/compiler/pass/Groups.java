package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Value;

/** Finds whether a kernel depends on its work-groups. */
public final class Groups {
  private Groups() {}

  /** Tells whether a kernel can tell how its work-items are grouped. */
  public static boolean showIn(Kernel kernel) {
    for (Node node : kernel.body().all()) {
      Access place = node.place();
      if (node instanceof Node.Barrier
          || node instanceof Node.Shuffle
          || (place != null && place.memory().space() == Space.LOCAL)) {
        return true;
      }
      for (Value value : Region.uses(node)) {
        if (value.op() == Op.LOCAL_ID || value.op() == Op.GROUP_ID || value.op() == Op.LOCAL_SIZE) {
          return true;
        }
      }
    }
    return false;
  }
}
