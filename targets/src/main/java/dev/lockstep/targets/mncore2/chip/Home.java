package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.tensor.Layout;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.mncore2.Extents;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.Dram;
import dev.lockstep.targets.mncore2.chip.move.LocalMemories;
import dev.lockstep.targets.mncore2.chip.move.Slot;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import dev.lockstep.targets.mncore2.chip.move.Tile;
import dev.lockstep.targets.mncore2.chip.move.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the generated code finds a tensor, or leaves it. That is its placement, unless its rows in
 * DRAM fit no transfer: then it is staged, as one flat run of long words, in local memory.
 *
 * @param idle what each {@link Slot} holds if no index moves along it
 * @param staging the layout of the flat run in the PEs, or null
 */
record Home(Placement placement, Memory memory, int base, int[] idle, @Nullable Spread staging) {
  /** The most digits of a staged tensor that are local to a PE. */
  private static final int MOST_LOCAL = 10;

  /** The slots that the bits of a DRAM address reach by the widest transfers, from the lowest. */
  private static final int[] WIDEST = {3, 4, 5, 9, 10, 11, 6, 7, 8, 12, 13, 14};

  private static final Layout.Coordinate[] COORDINATES = Layout.Coordinate.values();
  private static final int UNIT_MASK = (1 << Slot.COUNT) - 1;

  static Home of(Placement placement, boolean isInput) {
    Layout layout = placement.layout();
    int[] idle = new int[Slot.COUNT];
    for (Layout.Coordinate level : Layout.Coordinate.values()) {
      boolean copied =
          isInput && placement.isInPes() && !layout.uses(level) && level != Layout.Coordinate.W;
      if (level != Layout.Coordinate.OFFSET) {
        Arrays.fill(idle, firstSlot(placement, level), Slot.COUNT, copied ? Slot.COPY : Slot.ZERO);
      }
    }
    Arrays.fill(idle, 0, firstSlot(placement, Layout.Coordinate.W), Slot.COPY);
    for (Layout.Factor copy : placement.isInPes() ? layout.copies() : List.<Layout.Factor>of()) {
      boolean isBits = Integer.bitCount(copy.size() * copy.stride()) == 1;
      if (isBits && copy.coordinate() != Layout.Coordinate.OFFSET) {
        int first = firstSlot(placement, copy.coordinate()) + log(copy.stride());
        Arrays.fill(idle, first, first + log(copy.size()), Slot.COPY);
      }
    }
    return new Home(placement, placement.memory(), placement.address(), idle, null);
  }

  private static int log(long count) {
    return Long.SIZE - Long.numberOfLeadingZeros(count - 1);
  }

  private static int firstSlot(Placement placement, Layout.Coordinate level) {
    return switch (level) {
      case W, OFFSET -> Slot.PE - log(placement.lanes());
      case PE -> Slot.PE;
      case MAB -> Slot.MAB;
      case L1B -> Slot.L1B;
      case L2B -> Slot.SIDE;
    };
  }

  int elements() {
    return Extents.elements(placement);
  }

  /** Returns the row-major positions at which a factor of the layout begins. */
  List<Long> cuts() {
    Layout layout = placement.layout();
    List<Long> cuts = new ArrayList<>();
    long row = 1;
    for (int axis = layout.axes().size() - 1; axis >= 0; row *= layout.shape()[axis--]) {
      long weight = row;
      for (Layout.Factor factor : layout.axes().get(axis).reversed()) {
        cuts.add(weight);
        weight *= factor.size();
      }
    }
    return cuts;
  }

  /** Returns where an element is: its offset in long words, above a bit for each slot. */
  long locate(long position) {
    int[] at = placement.layout().locate((int) position, 0);
    long offset = at[Layout.Coordinate.OFFSET.ordinal()];
    long unit = 0;
    for (int level = 1; level < at.length; level++) {
      unit |= (long) at[level] << firstSlot(placement, COORDINATES[level]);
    }
    unit &= placement.isInPes() ? -1 : ~(1L << Slot.SIDE);
    if (staging == null) {
      return (offset << Slot.COUNT) | unit;
    }
    long point =
        (unit & ((1 << Slot.PE) - 1))
            | (offset << Slot.PE)
            | ((unit >> Slot.GROUP) << groupDigit());
    unit = 0;
    for (int slot = 0; slot < Slot.COUNT; slot++) {
      unit |= Digits.has(point, staging.at(slot)) ? 1 << slot : 0;
    }
    return (Long.compress(point, staging.local()) << Slot.COUNT) | unit;
  }

  static long unit(long location) {
    return location & UNIT_MASK;
  }

  static long offset(long location) {
    return location >> Slot.COUNT;
  }

  private int groupDigit() {
    return Slot.PE + log(Extents.longWords(placement));
  }

  /**
   * Returns the tensor in DRAM as a flat run. Its digits are the lane, the offset and the group.
   */
  Dram flat() {
    int[] slots = of(placement, false).idle;
    int[] strides = new int[Digits.MOST];
    for (int slot = 0; slot < Slot.PE; slot++) {
      slots[slot] = slots[slot] == Slot.COPY ? Slot.COPY : slot;
    }
    for (int digit = Slot.PE; digit < groupDigit(); digit++) {
      strides[digit] = 1 << (digit - Slot.PE);
    }
    long groups = placement.layout().highest(Layout.Coordinate.L2B) / Chip.L2BS_PER_GROUP + 1;
    for (int bit = 0; bit < log(groups); bit++) {
      slots[Slot.GROUP + bit] = groupDigit() + bit;
    }
    return new Dram(slots, placement.address(), strides);
  }

  /** Tells whether a point of the flat run is inside the tensor. */
  boolean isInFlat(long point) {
    return (point & ((1L << groupDigit()) - 1)) >> Slot.PE < Extents.longWords(placement);
  }

  /** Returns the digits that can lead outside it. */
  long paddedInFlat() {
    return (1L << groupDigit())
        - ((long) Integer.lowestOneBit(Extents.longWords(placement)) << Slot.PE);
  }

  /**
   * Returns a home in local memory. A small tensor is whole in every PE, where any index will do.
   */
  Home staged(LocalMemories memories) {
    Dram flat = flat();
    Spread spread = Spread.everywhere(flat.digits()).with(0, Arrays.copyOf(flat.slots(), Slot.PE));
    if (Long.bitCount(spread.local()) >= MOST_LOCAL) {
      spread =
          spread.with(
              Slot.GROUP, Arrays.copyOfRange(natural(flat).slots(), Slot.GROUP, Slot.COUNT));
    }
    spread = Long.bitCount(spread.local()) <= MOST_LOCAL ? spread : natural(flat);
    Word first = memories.reserve(2 * (int) spread.cells(), placement.span());
    int[] unused =
        IntStream.of(spread.slots()).map(content -> content >= 0 ? Slot.ZERO : content).toArray();
    return new Home(placement, requireNonNull(first.memory()), first.address(), unused, spread);
  }

  /** Returns the cells of the flat run in local memory. */
  Tile stagedTile() {
    Spread spread = requireNonNull(staging);
    return Tile.of(
        spread.paired(spread.local() == 0 ? Spread.UNPAIRED : Digits.list(spread.local())[0]),
        point ->
            isInFlat(point)
                ? Word.at(memory, base + 2 * (int) Long.compress(point, spread.local()))
                : null,
        null);
  }

  /** Returns the layout in the PEs that is the fewest transfers away from one in DRAM. */
  static Spread natural(Dram dram) {
    Spread spread = Spread.everywhere(dram.digits()).with(0, Arrays.copyOf(dram.slots(), Slot.PE));
    spread =
        spread.with(
            Slot.GROUP,
            Math.max(Slot.COPY, dram.at(Slot.GROUP)),
            Math.max(Slot.COPY, dram.at(Slot.GROUP + 1)));
    for (int bit = 0; bit < WIDEST.length; bit++) {
      if (spread.at(WIDEST[bit]) < 0 && dram.position(bit) >= 0) {
        spread = spread.with(WIDEST[bit], dram.position(bit));
      }
    }
    return spread;
  }
}
