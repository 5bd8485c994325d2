package dev.lockstep.targets.mncore2.chip.move;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out the planner's plans, step by step. */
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
  private final Tiles tiles;

  /** Takes a test for the points that are not padding, with the digits that it is not given 0. */
  public Mover(Listing listing, Planner planner, LongPredicate valid) {
    this.listing = listing;
    this.planner = planner;
    this.valid = valid;
    tiles = new Tiles(listing, planner.padding(), valid);
  }

  public Tiles tiles() {
    return tiles;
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
        first.hop().isDoubleWidth() ? tiles.paired(tile, first.read()[0]) : tile, null, null);
  }

  private Tile trip(Route route, RouteWriter.End source, Pending pending) {
    Tile tile = tiles.fresh((Spread) route.end());
    new RouteWriter(listing, route, source, new RouteWriter.End(tile, null, null), pending, valid)
        .write();
    return tile;
  }

  private Tile slice(Tile tile, Spread end) {
    int[] shift = tile.shift() == null ? new int[Slot.COUNT] : tile.shift().clone();
    for (int slot = 0; slot < Slot.COUNT; slot++) {
      if (end.at(slot) != tile.spread().at(slot)) {
        OptionalInt stride = stride(tile, Digits.of(end.at(slot)));
        if (stride.isEmpty()) {
          return slice(tiles.settle(tile, inLm0(tile.spread(), end)), end);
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
    Tile result = tiles.fresh(end);
    for (long[] group : Tiles.groups(result.points())) {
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
    Tile result = tiles.fresh(end);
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
    Tile result = tiles.fresh(end);
    for (long[] group : Tiles.groups(result.points())) {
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
    Tile result = tiles.fresh(end);
    for (long[] group : Tiles.groups(result.points())) {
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
