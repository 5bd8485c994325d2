package dev.lockstep.mncore2.tensor;

import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.tensor.Layout.Coordinate;
import dev.lockstep.mncore2.tensor.Layout.Factor;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.stream.Stream;

/** Finds two elements that a layout gives one place. */
final class Overlaps {
  /** Enough to number the elements of a tensor. */
  private static final int POSITION_BITS = 24;

  private Overlaps() {}

  /** Takes the placement's layout with the copies that count. */
  static void refuse(Placement placement, Layout layout) {
    if (Stream.of(Coordinate.values())
        .allMatch(coordinate -> nests(layout, coordinate, grain(placement, coordinate)))) {
      return;
    }
    int copies = Layout.length(layout.copies());
    long[] places = new long[Tensor.size(layout.shape(), placement.span()) * copies];
    Arrays.setAll(
        places,
        i ->
            (place(placement, layout.locate(i / copies, i % copies)) << POSITION_BITS)
                | (i / copies));
    Arrays.sort(places);
    long mask = (1 << POSITION_BITS) - 1;
    for (int i = 1; i < places.length; i++) {
      if (places[i] != places[i - 1] && (places[i] ^ places[i - 1]) <= mask) {
        throw placement.error(
            "the layout gives elements "
                + (places[i - 1] & mask)
                + " and "
                + (places[i] & mask)
                + ", in row-major order, one place");
      }
    }
  }

  /**
   * Returns how many steps of a coordinate make one unit: the L2Bs of a group share its memories.
   */
  private static int grain(Placement placement, Coordinate coordinate) {
    return (coordinate == Coordinate.L2B && !placement.isInPes()) ? Chip.L2BS_PER_GROUP : 1;
  }

  /** Tells whether each factor steps over all that those with shorter strides reach, as most do. */
  private static boolean nests(Layout layout, Coordinate coordinate, int grain) {
    long reach = 0;
    for (Factor factor :
        layout
            .factors()
            .filter(each -> each.coordinate() == coordinate && each.size() > 1)
            .sorted(Comparator.comparingInt(Factor::stride))
            .toList()) {
      if (factor.stride() <= reach || factor.stride() % grain != 0) {
        return false;
      }
      reach += (factor.size() - 1L) * factor.stride();
    }
    return true;
  }

  private static long place(Placement placement, int[] at) {
    long place = at[Coordinate.OFFSET.ordinal()];
    for (Coordinate coordinate : EnumSet.range(Coordinate.W, Coordinate.L2B)) {
      int limit =
          (placement.isInPes() || coordinate == Coordinate.W || coordinate == Coordinate.L2B)
              ? coordinate.limit()
              : 1;
      place = place * limit + at[coordinate.ordinal()] / grain(placement, coordinate);
    }
    return place;
  }
}
