package dev.lockstep.targets.mncore2.chip.move;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Makes {@link Tile}s without their padding, and copies between them within each PE. */
public final class Tiles {
  private final Listing listing;
  private final Padding padding;
  private final LongPredicate valid;
  private final Set<Word> merged = new HashSet<>();

  Tiles(Listing listing, Padding padding, LongPredicate valid) {
    this.listing = listing;
    this.padding = padding;
    this.valid = valid;
  }

  /** Cuts points into the groups of four that instructions take. */
  public static List<long[]> groups(long[] points) {
    return IntStream.range(0, Math.ceilDiv(points.length, Chip.CYCLES))
        .map(group -> group * Chip.CYCLES)
        .mapToObj(
            first ->
                Arrays.copyOfRange(points, first, Math.min(first + Chip.CYCLES, points.length)))
        .toList();
  }

  /** Returns those of some points that are not padding. */
  public long[] valid(long[] points) {
    return LongStream.of(points).filter(valid).toArray();
  }

  /** Returns a tile of new cells. A pair is whole even if its second half is padding. */
  public Tile fresh(Spread spread) {
    long second = Digits.of(spread.pair());
    int width = spread.width();
    Tile firsts =
        Tile.of(
            spread,
            point ->
                ((point & second) == 0 && valid.test(point))
                    ? Word.fresh(second == 0 ? width : 2 * width)
                    : null,
            null);
    return Tile.of(
        spread,
        point -> {
          Word first = firsts.at(point & ~second);
          return (first == null || !valid.test(point))
              ? null
              : first.plus((point & second) == 0 ? 0 : width);
        },
        null);
  }

  /** Returns a tile in which the cells that differ in a digit make a double long word. */
  Tile paired(Tile tile, int digit) {
    return tile.joins(digit) ? tile : copy(tile, fresh(tile.spread().paired(digit)));
  }

  /** Returns a tile that is read without T. */
  public Tile unshifted(Tile tile) {
    return tile.shift() == null ? tile : copy(tile, fresh(tile.spread().paired(Spread.FREE)));
  }

  /** Copies to the cells of a tile, two at a time where both tiles have them side by side. */
  public Tile copy(Tile from, Tile to) {
    int pair = from.spread().pair() >= 0 ? from.spread().pair() : to.spread().pair();
    boolean wide =
        Digits.has(from.spread().local() & to.spread().local(), pair)
            && from.spread().width() + to.spread().width() == Chip.BUS_WORDS
            && to.points().length > Chip.CYCLES
            && !Digits.has(padding.digits(), pair)
            && from.spread().pair() != Spread.UNPAIRED
            && from.joins(pair)
            && to.joins(pair);
    long[] points = LongStream.of(to.points()).filter(p -> !wide || !Digits.has(p, pair)).toArray();
    int width = wide ? Chip.BUS_WORDS : Math.min(from.spread().width(), to.spread().width());
    for (long[] group : groups(points)) {
      listing.copy(
          Operand.of(from.at(group), width, from.shift()), Operand.of(to.at(group), width, null));
    }
    return to;
  }

  /** Returns the suffix that masks a write to the lanes whose digits have the values of a point. */
  public String mask(Spread spread, long digits, long point) {
    int[] weights = new int[Slot.COUNT];
    int number = 0;
    for (int slot = Slot.WORD, weight = 1; slot < Slot.COUNT; slot++) {
      if (Digits.has(digits, spread.at(slot))) {
        weights[slot] = weight;
        number += Slot.bit(spread.at(slot), point) * weight;
        weight *= 2;
      } else if (spread.at(slot) == Slot.ZERO
          && weight > 1
          && slot != Slot.MAB
          && slot != Slot.L1B
          && slot != Slot.SIDE
          && weights[slot - 1] != 0) {
        // These units do not matter, and a whole field of a PE's number is cheaper than a part.
        weights[slot] = weight;
        weight *= 2;
      }
    }
    return (digits & Digits.of(spread.slots())) == 0
        ? ""
        : "/" + listing.numbers().mask(weights, number);
  }

  /**
   * Copies to the lanes of a tile whose digits have the values of a point. The first such copy to a
   * cell fills its other lanes too.
   */
  public void copyWhere(Tile from, Tile to, long digits, long point) {
    Tile part = to.fix(digits & to.spread().local(), point);
    Map<Boolean, List<Long>> isFirst =
        LongStream.of(part.points())
            .boxed()
            .collect(Collectors.partitioningBy(at -> merged.add(requireNonNull(part.at(at)))));
    isFirst.forEach(
        (first, points) -> {
          String mask = (first || points.isEmpty()) ? "" : mask(to.spread(), digits, point);
          for (long[] group : groups(points.stream().mapToLong(Long::longValue).toArray())) {
            listing.copy(from.operand(group), part.operand(group).with(mask));
          }
        });
  }

  /** Writes zeros to the cells that {@link #copyWhere} has left out. */
  public void zeroUnwritten(Tile tile) {
    for (long[] group :
        groups(
            LongStream.of(tile.points()).filter(at -> !merged.contains(tile.at(at))).toArray())) {
      listing.add("zero", tile.operand(group));
    }
  }

  /**
   * Returns a tile each of whose cells begins a double long word. Its second half is the cell that
   * differs in a digit, or the same again if the tile does not have the digit.
   */
  public Tile doubled(Tile tile, int digit) {
    if (Digits.has(tile.spread().local(), digit)) {
      return paired(tile, digit);
    }
    Spread twice =
        new Spread(
            tile.spread().slots(), tile.spread().local() | Digits.of(Digits.MOST), Digits.MOST);
    return copy(Tile.of(twice.paired(Spread.UNPAIRED), tile::at, tile.shift()), fresh(twice));
  }

  /** Puts a tile at the addresses of another: if it can, by having it written there at once. */
  public Tile settle(Tile from, Tile to) {
    Map<Word.Run, Integer> addresses = new LinkedHashMap<>();
    int words = 0;
    boolean fits = from.spread().width() == to.spread().width();
    for (long point : to.points()) {
      Word cell = requireNonNull(from.at(point)).root();
      int address = requireNonNull(to.at(point)).address() - cell.offset();
      Integer other = addresses.put(cell.run(), address);
      fits &=
          cell.memory() == null
              && address % cell.run().words == 0
              && (other == null || other == address);
      words += from.spread().width() - (other == null ? cell.run().words : 0);
    }
    Set<Word.Run> checked = new HashSet<>();
    for (Word.Run run : addresses.keySet()) {
      if (checked.add(run.block.getFirst())) {
        fits &=
            run.block.stream()
                .allMatch(other -> other.within != null || addresses.containsKey(other));
      }
    }
    if (!fits || words != 0) {
      return copy(from, to);
    }
    Memory memory = requireNonNull(to.at(to.points()[0])).memory();
    addresses.forEach(
        (run, address) -> {
          run.memory = memory;
          run.address = address;
        });
    return to;
  }
}
