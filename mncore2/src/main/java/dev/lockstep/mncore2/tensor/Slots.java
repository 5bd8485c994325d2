package dev.lockstep.mncore2.tensor;

import dev.lockstep.core.Tensor;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.DebugRange;
import dev.lockstep.mncore2.tensor.Layout.Coordinate;
import dev.lockstep.mncore2.tensor.Layout.Factor;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The long words of a {@link Placement}, in the order of their first elements. There may be
 * millions, so each is made when it is asked for.
 *
 * <p>An index is the sum of two parts: its digits over W pick the lane, and the others the long
 * word. The copies of an element count as one more axis, and a word that two of them reach comes
 * twice.
 */
final class Slots extends AbstractList<Placement.Slot> {
  /** The bytes of a local memory in all PEs, which no layout can exceed. */
  private static final int MOST_PLACES = 1 << 26;

  private final Placement placement;
  private final boolean[] used = new boolean[Coordinate.COUNT];
  private final Axis[] axes;
  private final int size;

  /** For each lane, how far its element lies from the word's first along each axis; or null. */
  private final int[] @Nullable [] lanes;

  /**
   * An axis of the tensor.
   *
   * @param pitch the distance between neighbours in row-major order
   * @param firsts the indices at which long words begin
   */
  private record Axis(List<Factor> factors, int length, int pitch, int[] firsts) {}

  Slots(Placement placement, boolean withCopies) {
    this.placement = placement;
    Layout layout = placement.layout();
    layout.factors().forEach(factor -> used[factor.coordinate().ordinal()] = true);
    List<Factor> copies =
        layout.copies().stream().filter(factor -> withCopies && factor.stride() > 0).toList();
    int[] shape = layout.shape();
    if ((long) Tensor.size(shape, placement.span()) * Layout.length(copies) > MOST_PLACES) {
      throw placement.error("the layout has more copies of elements than there are places");
    }
    Overlaps.refuse(placement, new Layout(shape, layout.axes(), copies));
    axes = new Axis[shape.length + 1];
    axes[shape.length] = axis(copies, Layout.length(copies), 0);
    for (int i = shape.length - 1, pitch = 1; i >= 0; pitch *= shape[i--]) {
      axes[i] = axis(layout.axes().get(i), shape[i], pitch);
    }
    size = Stream.of(axes).mapToInt(axis -> axis.firsts().length).reduce(1, (a, b) -> a * b);
    lanes = new int[placement.lanes()][];
    findLanes(0, new int[axes.length]);
  }

  private static Axis axis(List<Factor> factors, int length, int pitch) {
    return new Axis(factors, length, pitch, indices(factors, length, false));
  }

  /** Returns in order the indices that have digits only over W, or only over the rest. */
  private static int[] indices(List<Factor> factors, int length, boolean overW) {
    int[] indices = {0};
    long weight = 1;
    for (Factor factor : factors.reversed()) {
      if (weight < length && (factor.coordinate() == Coordinate.W) == overW) {
        int lower = indices.length;
        indices =
            Arrays.copyOf(
                indices, lower * (int) Math.min(factor.size(), Math.ceilDiv(length, weight)));
        for (int i = lower; i < indices.length; i++) {
          indices[i] = indices[i - lower] + (int) weight;
        }
      }
      weight = Math.min(weight * factor.size(), length);
    }
    int end = Arrays.binarySearch(indices, length);
    return Arrays.copyOf(indices, end < 0 ? ~end : end);
  }

  private void findLanes(int depth, int[] distances) {
    if (depth == axes.length) {
      int[] at = new int[Coordinate.COUNT];
      for (int i = 0; i < axes.length; i++) {
        Layout.add(axes[i].factors(), distances[i], at);
      }
      lanes[at[Coordinate.W.ordinal()]] = distances.clone();
      return;
    }
    for (int index : indices(axes[depth].factors(), axes[depth].length(), true)) {
      distances[depth] = index;
      findLanes(depth + 1, distances);
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Placement.Slot get(int number) {
    int[] at = new int[Coordinate.COUNT];
    int[] positions = new int[lanes.length];
    for (int i = axes.length - 1, rest = number; i >= 0; rest /= axes[i--].firsts().length) {
      Axis axis = axes[i];
      int first = axis.firsts()[rest % axis.firsts().length];
      Layout.add(axis.factors(), first, at);
      for (int lane = 0; lane < lanes.length; lane++) {
        int[] distances = lanes[lane];
        positions[lane] =
            (distances == null
                    || positions[lane] == Placement.EMPTY
                    || first + distances[i] >= axis.length())
                ? Placement.EMPTY
                : positions[lane] + (first + distances[i]) * axis.pitch();
      }
    }
    return new Placement.Slot(range(at), positions);
  }

  private DebugRange range(int[] at) {
    boolean inPes = placement.isInPes();
    int l2b = at[Coordinate.L2B.ordinal()];
    boolean placesL2b = used[Coordinate.L2B.ordinal()] || !inPes;
    int[] selectors = {
      placesL2b ? l2b / Chip.L2BS_PER_GROUP : DebugRange.EVERY,
      (placesL2b && inPes) ? l2b % Chip.L2BS_PER_GROUP : DebugRange.EVERY,
      selector(Coordinate.L1B, at),
      selector(Coordinate.MAB, at),
      selector(Coordinate.PE, at)
    };
    int cell = placement.address() + at[Coordinate.OFFSET.ordinal()] * (inPes ? 2 : 1);
    return new DebugRange(placement.memory(), 2, cell, 1, selectors);
  }

  private int selector(Coordinate level, int[] at) {
    return used[level.ordinal()] ? at[level.ordinal()] : DebugRange.EVERY;
  }
}
