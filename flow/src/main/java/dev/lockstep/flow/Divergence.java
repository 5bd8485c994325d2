package dev.lockstep.flow;

import dev.lockstep.core.InputException;

/**
 * Finds when and where a flow diverged. The kernel has each cell that goes wild count the steps
 * since, so the answer does not depend on when anyone looks.
 */
final class Divergence {
  /** No flow that has a meaning comes near this rest population, and none overflows before it. */
  static final int WILD = 256;

  /** The count starts from here. A float holds as many steps again. */
  static final int COUNTED_FROM = 1 << 23;

  private Divergence() {}

  /** Throws an {@link InputException} if any cell has gone wild. */
  static void look(Setup setup, Populations populations) {
    Box stored = populations.layout.stored();
    int first = -1;
    double oldest = -1;
    for (int cell = 0, end = (int) stored.cells(); cell < end; cell++) {
      double still = populations.still(cell);
      if (!(Math.abs(still) <= WILD)) {
        double count = still - COUNTED_FROM;
        double age = (count > 0 && count < populations.steps) ? count : 0;
        first = age > oldest ? cell : first;
        oldest = Math.max(age, oldest);
      }
    }
    if (first >= 0) {
      int row = first / stored.width();
      String place =
          (first % stored.width() + stored.x())
              + ", "
              + (row % stored.height() + stored.y())
              + (setup.size().z() == 1 ? "" : ", " + (row / stored.height() + stored.z()));
      throw Refusal.of(
          "diverged",
          "the flow diverged at step %s, first in cell (%s) of %s"
              .formatted(populations.steps - (long) oldest, place, setup.size()),
          setup.cure());
    }
  }
}
