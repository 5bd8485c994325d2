package dev.lockstep.targets.mncore2;

import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.tensor.Layout;
import dev.lockstep.mncore2.tensor.Placement;

/** How much a tensor takes up. */
public final class Extents {
  private Extents() {}

  public static int elements(Placement tensor) {
    return Tensor.size(tensor.layout().shape(), tensor.span());
  }

  /** Returns the number of long words from its first to its last. */
  public static int longWords(Placement tensor) {
    return (int) tensor.layout().highest(Layout.Coordinate.OFFSET) + 1;
  }

  /** Returns the address after its last. The memories of a PE count in words. */
  public static int end(Placement tensor) {
    return tensor.address() + (tensor.isInPes() ? 2 : 1) * longWords(tensor);
  }

  /** Tells whether it has any of some addresses of its memory, in whichever unit. */
  public static boolean meets(Placement tensor, int from, int to) {
    return tensor.address() < to && from < end(tensor);
  }
}
