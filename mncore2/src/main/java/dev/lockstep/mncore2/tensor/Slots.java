package dev.lockstep.mncore2.tensor;

import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugRange;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * The long words of a {@link Placement}, in the order of their first elements. There may be
 * millions, so they are kept as numbers and each is made when it is asked for.
 */
final class Slots extends AbstractList<Placement.Slot> {
  /** Enough to number the bytes of a local memory in all PEs, which no layout can exceed. */
  private static final int INDEX_BITS = 26;

  private static final int LANE_BITS = 3;

  private final Placement placement;
  private final int copies;
  private final boolean[] used = new boolean[Layout.Coordinate.COUNT];

  /** For each copy of each element: its long word, its lane and its index, in that order. */
  private final long[] places;

  /** For each long word: the least index in it, and where it begins in {@link #places}. */
  private final long[] words;

  Slots(Placement placement, int copies) {
    this.placement = placement;
    this.copies = copies;
    Layout layout = placement.layout();
    layout.factors().forEach(factor -> used[factor.coordinate().ordinal()] = true);
    long count = (long) Tensor.size(layout.shape(), placement.span()) * copies;
    if (count > (1 << INDEX_BITS)) {
      throw placement.error("the layout has more copies of elements than there are places");
    }
    places = new long[(int) count];
    Arrays.setAll(places, this::place);
    Arrays.sort(places);
    LongStream.Builder found = LongStream.builder();
    for (int first = 0, next; first < places.length; first = next) {
      long least = index(first);
      for (next = first + 1; continues(next); next++) {
        checkDistinct(next);
        least = Math.min(least, index(next));
      }
      found.add((least << Integer.SIZE) | first);
    }
    words = found.build().sorted().toArray();
  }

  private long place(int index) {
    int[] at = placement.layout().locate(index / copies, index % copies);
    DebugRange range = range(at);
    long word = (long) range.firstUnit() * placement.memory().size() + range.address();
    return (((word << LANE_BITS) | at[Layout.Coordinate.W.ordinal()]) << INDEX_BITS) | index;
  }

  private int index(int place) {
    return (int) places[place] & ((1 << INDEX_BITS) - 1);
  }

  /** Tells whether a place is in the same long word as the one before it. */
  private boolean continues(int place) {
    return place < places.length
        && ((places[place] ^ places[place - 1]) >> (INDEX_BITS + LANE_BITS)) == 0;
  }

  private void checkDistinct(int place) {
    int first = index(place - 1) / copies;
    int second = index(place) / copies;
    if (((places[place] ^ places[place - 1]) >> INDEX_BITS) == 0 && first != second) {
      throw placement.error(
          "the layout gives elements "
              + first
              + " and "
              + second
              + ", in row-major order, one place");
    }
  }

  @Override
  public int size() {
    return words.length;
  }

  @Override
  public Placement.Slot get(int number) {
    int[] positions = new int[placement.lanes()];
    Arrays.fill(positions, Placement.EMPTY);
    int place = (int) words[number];
    int[] at = placement.layout().locate(index(place) / copies, index(place) % copies);
    do {
      positions[(int) (places[place] >> INDEX_BITS) & ((1 << LANE_BITS) - 1)] =
          index(place) / copies;
    } while (continues(++place));
    return new Placement.Slot(range(at), positions);
  }

  private DebugRange range(int[] at) {
    boolean inPes = placement.isInPes();
    int l2b = at[Layout.Coordinate.L2B.ordinal()];
    boolean placesL2b = used[Layout.Coordinate.L2B.ordinal()] || !inPes;
    int[] selectors = {
      placesL2b ? l2b / Chip.L2BS_PER_GROUP : DebugRange.EVERY,
      (placesL2b && inPes) ? l2b % Chip.L2BS_PER_GROUP : DebugRange.EVERY,
      selector(Layout.Coordinate.L1B, at),
      selector(Layout.Coordinate.MAB, at),
      selector(Layout.Coordinate.PE, at)
    };
    int cell = placement.address() + at[Layout.Coordinate.OFFSET.ordinal()] * (inPes ? 2 : 1);
    return new DebugRange(placement.memory(), 2, cell, 1, selectors);
  }

  private int selector(Layout.Coordinate level, int[] at) {
    return used[level.ordinal()] ? at[level.ordinal()] : DebugRange.EVERY;
  }
}
