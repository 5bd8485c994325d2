package dev.lockstep.targets.mncore2.chip.move;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out the planner's plans, and the copies within a PE that they need. */
public final class Mover {
  /** Writes the instructions that combine two partial results of a reduction. */
  public interface Combiner {
    /** For tensors with nothing pending. */
    Combiner NONE =
        (_, _, _) -> {
          throw new IllegalStateException("nothing is to be reduced");
        };

    void combine(Operand first, Operand second, Operand result);
  }

  private final Listing listing;
  private final Planner planner;
  private final LongPredicate valid;
  private final Set<Word> merged = new HashSet<>();

  /** Takes a test for the points that are not padding, with the digits that it is not given 0. */
  public Mover(Listing listing, Planner planner, LongPredicate valid) {
    this.listing = listing;
    this.planner = planner;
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

  /** Brings a tensor from DRAM. */
  public Tile load(Dram from, Spread to) {
    List<Step> steps = steps(from, to, Pending.NONE);
    Tile tile =
        trip(
            ((Step.Trip) steps.removeFirst()).route(),
            new RouteWriter.End(null, from, null),
            Pending.NONE);
    return follow(tile, steps, Pending.NONE, Combiner.NONE);
  }

  /** Moves a tensor within the PEs. */
  public Tile move(Tile from, Spread to, Pending pending, Combiner combiner) {
    return follow(from, steps(from.spread(), to, pending), pending, combiner);
  }

  /** Takes a tensor to DRAM. */
  public void store(Tile from, Dram to, DramGuard guard, Pending pending, Combiner combiner) {
    List<Step> steps = steps(from.spread(), to, pending);
    Route last = ((Step.Trip) steps.removeLast()).route();
    RouteWriter.End source = sender(follow(from, steps, pending, combiner), last);
    new RouteWriter(listing, last, source, new RouteWriter.End(null, to, guard), pending, valid)
        .write();
  }

  private List<Step> steps(Place from, Place to, Pending pending) {
    return planner
        .path(from, to, pending)
        .orElseThrow(() -> new Unfit("no chain of transfers leads from one layout to the other"))
        .steps();
  }

  private Tile follow(Tile from, List<Step> steps, Pending pending, Combiner combiner) {
    Tile tile = from;
    for (Step step : steps) {
      tile =
          switch (step) {
            case Step.Slice(Spread end) -> slice(tile, end);
            case Step.Lanes(Spread end) -> lanes(tile, end);
            case Step.Transpose(Spread end, int first) -> transpose(tile, end, first);
            case Step.Circle(Spread end) -> circle(tile, end, combiner);
            case Step.Fold(Spread end) -> fold(tile, end, combiner);
            case Step.Trip(Route route) -> trip(route, sender(tile, route), pending);
          };
    }
    return tile;
  }

  private RouteWriter.End sender(Tile tile, Route route) {
    Route.Leg first = route.legs().getFirst();
    return new RouteWriter.End(
        first.hop().isDoubleWidth() ? paired(tile, first.read()[0]) : tile, null, null);
  }

  private Tile trip(Route route, RouteWriter.End source, Pending pending) {
    Tile tile = fresh((Spread) route.end());
    new RouteWriter(listing, route, source, new RouteWriter.End(tile, null, null), pending, valid)
        .write();
    return tile;
  }

  /** Returns a tile in which the cells that differ in a digit make a double long word. */
  public Tile paired(Tile tile, int digit) {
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
            && !Digits.has(planner.padding().digits(), pair)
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

  /** Returns those of some points that are not padding. */
  public long[] valid(long[] points) {
    return LongStream.of(points).filter(valid).toArray();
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

  private Tile slice(Tile tile, Spread end) {
    int[] shift = tile.shift() == null ? new int[Slot.COUNT] : tile.shift().clone();
    for (int slot = 0; slot < Slot.COUNT; slot++) {
      if (end.at(slot) != tile.spread().at(slot)) {
        OptionalInt stride = stride(tile, Digits.of(end.at(slot)));
        if (stride.isEmpty()) {
          return slice(settle(tile, inLm0(tile.spread(), end)), end);
        }
        shift[slot] = stride.getAsInt();
      }
    }
    return Tile.of(end, tile::at, shift);
  }

  /** Returns how far a digit moves every cell, if they are in LM0 and it is always as far. */
  private static OptionalInt stride(Tile tile, long digit) {
    Set<Integer> strides = new HashSet<>();
    for (long point : tile.points()) {
      Word cell = requireNonNull(tile.at(point));
      Word before = tile.at(point & ~digit);
      if (cell.memory() != Memory.LM0 || before == null) {
        return OptionalInt.empty();
      }
      if ((point & digit) != 0) {
        strides.add(cell.address() - before.address());
      }
    }
    return strides.size() > 1
        ? OptionalInt.empty()
        : OptionalInt.of(strides.stream().findAny().orElse(0));
  }

  /**
   * Returns new cells in LM0, with the digits that are to be sliced in the order of their slots.
   */
  private Tile inLm0(Spread spread, Spread sliced) {
    int[] order =
        Stream.of(new int[] {spread.pair()}, sliced.slots(), Digits.list(spread.local()))
            .flatMapToInt(IntStream::of)
            .filter(digit -> Digits.has(spread.local(), digit))
            .distinct()
            .toArray();
    int base = listing.lend(spread.width() << order.length);
    return Tile.of(
        spread,
        point -> {
          int index =
              IntStream.range(0, order.length).map(i -> Slot.bit(order[i], point) << i).sum();
          return valid.test(point) ? Word.at(Memory.LM0, base + index * spread.width()) : null;
        },
        null);
  }

  private Tile lanes(Tile tile, Spread end) {
    int held = tile.spread().at(Slot.WORD);
    int wanted = end.at(Slot.WORD);
    if (wanted == Slot.ZERO) {
      return Tile.of(
          end, point -> half(tile.at(point), Slot.bit(held, point), point), tile.shift());
    }
    if (held == Slot.ZERO && wanted >= 0 && tile.joins(wanted)) {
      return Tile.of(end, tile::at, tile.shift());
    }
    Tile result = fresh(end);
    for (long[] group : groups(result.points())) {
      for (int lane = 0; lane < 2; lane++) {
        @Nullable Word[] from = new Word[group.length];
        @Nullable Word[] to = new Word[group.length];
        for (int i = 0; i < group.length; i++) {
          Word cell = tile.at(group[i] | (lane * Digits.of(wanted)));
          from[i] = cell == null ? tile.at(group[i]) : cell;
          to[i] = half(result.at(group[i]), lane, group[i]);
        }
        listing.copy(Operand.of(from, 1, tile.shift()), Operand.of(to, 1, null));
      }
    }
    return result;
  }

  private @Nullable Word half(@Nullable Word cell, int lane, long point) {
    return (cell == null || !valid.test(point)) ? null : cell.plus(lane);
  }

  private Tile transpose(Tile tile, Spread end, int first) {
    int[] rows = Arrays.copyOfRange(end.slots(), first, Slot.MAB);
    int[] columns = Arrays.copyOfRange(tile.spread().slots(), first, Slot.MAB);
    String[] letters = first == Slot.PE ? new String[] {"d", "d"} : new String[] {"f", "g"};
    Tile result = fresh(end);
    for (long outside : Digits.points(end.local() & ~Digits.of(columns))) {
      if (!valid.test(outside)) {
        continue;
      }
      String plane = "$l" + listing.plane();
      for (int row = 0; row < 1 << rows.length; row += Chip.CYCLES) {
        @Nullable Word[] cells = line(tile, outside, rows, row, true);
        cells[0] =
            (cells[0] == null && planner.padding().isAvoided()) ? tile.at(outside) : cells[0];
        if (Stream.of(cells).anyMatch(Objects::nonNull)) {
          Operand from = Operand.of(cells, tile.spread().width(), tile.shift());
          listing.either(letters[0] + "mwrite", letters[1] + "mwrite", from, plane + row);
        }
      }
      for (int column = 0; column < 1 << columns.length; column += Chip.CYCLES) {
        @Nullable Word[] cells = line(result, outside, columns, column, false);
        if (Stream.of(cells).anyMatch(Objects::nonNull)) {
          Operand to = Operand.masked(cells, end.width());
          listing.either(letters[0] + "mread", letters[1] + "mread", plane + column, to);
        }
      }
    }
    return result;
  }

  /** Returns the cells of four rows or columns, of which some may hold nothing, or copies. */
  private static @Nullable Word[] line(
      Tile tile, long outside, int[] contents, int first, boolean copies) {
    @Nullable Word[] cells = new Word[Chip.CYCLES];
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      int number = first + cycle;
      boolean isData = true;
      for (int bit = 0; bit < contents.length; bit++) {
        boolean either = contents[bit] >= 0 || (contents[bit] == Slot.COPY && (copies || bit < 2));
        isData &= either || ((number >> bit) & 1) == Slot.bit(contents[bit], 0);
      }
      cells[cycle] = isData ? tile.at(outside | Digits.spell(contents, number)) : null;
    }
    return cells;
  }

  private Tile circle(Tile tile, Spread end, Combiner combiner) {
    Tile result = fresh(end);
    for (long[] group : groups(result.points())) {
      Operand own = tile.operand(group);
      Operand two = Operand.fresh(end.width());
      combiner.combine(neighbour(own), own, two);
      combiner.combine(neighbour(neighbour(two)), two, result.operand(group));
    }
    return result;
  }

  private Operand neighbour(Operand own) {
    Operand passed = Operand.fresh(own.width());
    listing.add("msl", own, passed);
    return passed;
  }

  /** Few results leave cycles idle, so then a tree takes fewer steps than a chain. */
  private Tile fold(Tile tile, Spread end, Combiner combiner) {
    long folded = tile.spread().local() & ~end.local();
    if (end.cells() < Chip.CYCLES
        && Long.bitCount(folded) > 2
        && tile.points().length == tile.cells().length) {
      Spread wider = tile.spread().over(end.digits() | Long.lowestOneBit(folded));
      return fold(fold(tile, wider.paired(Spread.FREE), combiner), end, combiner);
    }
    long[] terms =
        LongStream.of(Digits.points(folded)).filter(point -> tile.at(point) != null).toArray();
    if (terms.length == 1) {
      return Tile.of(end, tile::at, tile.shift());
    }
    Tile result = fresh(end);
    for (long[] group : groups(result.points())) {
      Operand total = tile.operand(group);
      for (int i = 1; i < terms.length; i++) {
        long term = terms[i];
        Operand next = i == terms.length - 1 ? result.operand(group) : Operand.fresh(end.width());
        combiner.combine(
            total, tile.operand(LongStream.of(group).map(p -> p | term).toArray()), next);
        total = next;
      }
    }
    return result;
  }
}
