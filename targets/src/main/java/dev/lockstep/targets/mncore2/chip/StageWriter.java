package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.targets.mncore2.chip.formula.Combine;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.Dram;
import dev.lockstep.targets.mncore2.chip.move.DramGuard;
import dev.lockstep.targets.mncore2.chip.move.Listing;
import dev.lockstep.targets.mncore2.chip.move.Mover;
import dev.lockstep.targets.mncore2.chip.move.Operand;
import dev.lockstep.targets.mncore2.chip.move.Pending;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import dev.lockstep.targets.mncore2.chip.move.Tile;
import dev.lockstep.targets.mncore2.chip.move.Tiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Writes the instructions of a stage, tile by tile. */
final class StageWriter {
  private final Generator generator;
  private final Costs costs;
  private final Listing listing;
  private final Stage stage;
  private final Work work;
  private final Output output;
  private final Builder out;
  private final long tiled;

  /**
   * The output's cells, if it is in the PEs, and what remembers which of them have been written.
   */
  private final @Nullable Tile home;

  private final Tiles merger;

  /** The layouts in which operands have arrived, which tell where the results are too. */
  private final Set<Spread> arrived = new HashSet<>();

  /** The last matrices and vectors of a product, by their place among its parts. */
  private final Map<Integer, ProductWriter.Blocks> factors = new HashMap<>();

  StageWriter(Generator generator, Costs costs, Stage stage, Work work) {
    this.costs = costs;
    this.generator = generator;
    this.stage = stage;
    this.work = work;
    listing = generator.listing;
    output = stage.output;
    out = output.formula.builder();
    tiled = costs.tiled(stage, work);
    merger = tiles(0);
    home =
        output.target.place() instanceof Spread
            ? output.target.tile(output.domain::valid, 0, 0)
            : null;
  }

  /** Returns a mover for the points at which the digits that it is not told of are as given. */
  private Mover mover(long point) {
    return new Mover(listing, output.planner, local -> output.domain.valid(local | point));
  }

  private Tiles tiles(long point) {
    return mover(point).tiles();
  }

  /** Computes all results, for a later stage. */
  Tile whole() {
    Map<Long, Tile> tiles = new HashMap<>();
    long outer = tiled & stage.kept();
    for (long point : tiles(0).valid(Digits.points(outer))) {
      tiles.put(point, tile(point));
    }
    Spread spread = work.results(stage);
    Tile first = requireNonNull(tiles.get(0L));
    return outer == 0
        ? first
        : Tile.of(
            spread,
            point ->
                tiles.containsKey(point & outer)
                    ? requireNonNull(tiles.get(point & outer)).at(point)
                    : null,
            null);
  }

  /** Computes the results and takes them to the output. */
  void deliver(DramGuard guard) {
    long outer = tiled & stage.kept();
    for (long point : tiles(0).valid(Digits.points(outer))) {
      Runnable oneTile = () -> deliver(tile(point), outer, point, guard);
      listing.scoped(oneTile);
    }
  }

  private void deliver(Tile results, long outer, long point, DramGuard guard) {
    Mover mover = mover(point);
    Pending pending = stage.pending(results.spread());
    listing.at(output.span);
    if (output.target.place() instanceof Dram dram) {
      mover.store(results, dram.fix(outer, point), guard, pending, generator.combiner(stage));
      return;
    }
    Tile target = requireNonNull(home);
    Spread goal = target.spread();
    Tile moved =
        mover.move(results, goal.over(stage.kept() & ~outer), pending, generator.combiner(stage));
    if (generator.overwritesInput(output)) {
      Tile kept =
          mover.tiles().copy(moved, mover.tiles().fresh(moved.spread().paired(Spread.FREE)));
      generator.atEnd(() -> merger.copyWhere(kept, target, outer, point));
    } else if ((outer & ~goal.local()) == 0) {
      mover.tiles().settle(moved, target.fix(outer, point));
    } else {
      merger.copyWhere(moved, target, outer, point);
    }
  }

  /** Returns the results at which the tiled digits that are kept have given values. */
  private Tile tile(long kept) {
    @Nullable Tile[] total = {null};
    for (long term : tiles(kept).valid(Digits.points(tiled & stage.reduced))) {
      Runnable part = () -> total[0] = part(kept | term, total[0]);
      if (stage.combine == null) {
        part.run();
      } else {
        listing.scoped(part);
      }
    }
    return requireNonNull(total[0]);
  }

  private Tile part(long point, @Nullable Tile before) {
    List<Map.Entry<Value, Spread>> parts = work.parts(stage);
    long terms = work.layout().local() & stage.reduced & ~tiled & ~work.side();
    Product product = work.product();
    Membership search = work.search();
    Tiles tiles = tiles(point);
    if (product != null) {
      ProductWriter writer = new ProductWriter(listing, tiles, product, generator.contest);
      for (int i = 0; i < parts.size(); i++) {
        if (!factors.containsKey(i) || (parts.get(i).getValue().digits() & tiled) != 0) {
          factors.put(i, writer.blocks(evaluate(parts.get(i), point), i == 0));
        }
      }
      return writer.multiply(
          requireNonNull(factors.get(0)),
          requireNonNull(factors.get(1)),
          results(),
          terms & ~Digits.of(product.summed()),
          before);
    }
    if (search != null) {
      Tile probes = tiles.unshifted(evaluate(parts.get(0), point));
      Tile members = tiles.unshifted(evaluate(parts.get(1), point));
      return search.write(listing, tiles, probes, members, results(), generator.contest);
    }
    Value term = parts.getFirst().getKey();
    Map<Value, Tile> leaves = fetch(term, work.layout(), point);
    return stage.combine == null
        ? map(term, leaves, results(), point)
        : reduce(term, leaves, results(), terms, point, before);
  }

  /** Returns the layout of one tile's results. */
  private Spread results() {
    return Costs.withCopies(work.results(stage).fix(tiled, 0), arrived);
  }

  private Tile evaluate(Map.Entry<Value, Spread> part, long point) {
    Map<Value, Tile> leaves = fetch(part.getKey(), part.getValue(), point);
    return map(part.getKey(), leaves, part.getValue().fix(tiled, 0), point);
  }

  /** Evaluates an expression at every point of a layout. */
  private Tile map(Value term, Map<Value, Tile> leaves, Spread layout, long point) {
    Tile only = leaves.get(term);
    if (only != null && (only.spread().width() == layout.width() || stage.combine != null)) {
      Spread spread = only.spread();
      return spread.digits() == layout.digits()
          ? only
          : Tile.of(
              layout.paired(spread.pair()),
              at -> output.domain.valid(at | point) ? only.at(at) : null,
              only.shift());
    }
    Tile result = tiles(point).fresh(layout.paired(Spread.FREE));
    for (long[] group : Tiles.groups(result.points())) {
      generator.compute(
          term,
          operands(leaves, group, 0),
          result.operand(group),
          stage.combine == null ? stage.tolerance : 0);
    }
    return result;
  }

  private static Map<Value, Operand> operands(Map<Value, Tile> leaves, long[] group, long term) {
    long[] points = LongStream.of(group).map(at -> at | term).toArray();
    Map<Value, Operand> operands = new LinkedHashMap<>();
    leaves.forEach((leaf, tile) -> operands.put(leaf, tile.operand(points)));
    return operands;
  }

  /** Combines an expression over some local digits, one value of them after another. */
  private Tile reduce(
      Value term,
      Map<Value, Tile> leaves,
      Spread results,
      long over,
      long point,
      @Nullable Tile before) {
    Tiles tiles = tiles(point);
    long[] terms = tiles.valid(Digits.points(over));
    if (terms.length == 1 && before == null && (tiled & stage.reduced) == 0) {
      return tiles.unshifted(map(term, leaves, results, point));
    }
    Value total = generator.total(term.type());
    Combine combine = requireNonNull(stage.combine);
    Value step = combine.apply(out, total, term);
    if (term.op() == Op.SELECT
        && term.operand(2) == combine.identity(out, term.type())
        && !generator.choices().allow("whole terms")) {
      // Under a mask, a term that would change nothing need not be made.
      step = out.select(term.operand(0), combine.apply(out, total, term.operand(1)), total);
    }
    Tile result = tiles(point & stage.kept()).fresh(results);
    for (long[] group : Tiles.groups(result.points())) {
      // Two totals in turn hide the time that a masked one takes to be read again.
      boolean alternates =
          results.cells() <= Chip.CYCLES
              && terms.length >= 2 * Chip.CYCLES
              && !generator.choices().allow("one total");
      @Nullable Operand[] totals = {before == null ? null : before.operand(group), null};
      for (int i = 0; i < terms.length; i++) {
        Map<Value, Operand> operands = operands(leaves, group, terms[i]);
        int which = alternates ? i % 2 : 0;
        Operand sofar = totals[which];
        Operand next =
            (i == terms.length - 1 && !alternates)
                ? result.operand(group)
                : Operand.fresh(results.width());
        if (sofar != null) {
          operands.put(total, sofar);
        }
        generator.compute(sofar == null ? term : step, operands, next, 0);
        totals[which] = next;
      }
      if (alternates) {
        generator
            .combiner(stage)
            .combine(requireNonNull(totals[0]), requireNonNull(totals[1]), result.operand(group));
      }
    }
    return result;
  }

  /** Brings the leaves of an expression to a layout. Only the largest may be read through T. */
  private Map<Value, Tile> fetch(Value value, Spread layout, long point) {
    List<Value> leaves = new ArrayList<>(output.formula.leavesOf(value));
    leaves.sort(
        Comparator.comparingInt(
            leaf -> Long.bitCount(output.origin(leaf).digits() & layout.local())));
    Map<Value, Tile> tiles = new LinkedHashMap<>();
    Mover mover = mover(point);
    for (Value leaf : leaves) {
      Origin origin = output.origin(leaf);
      Spread wanted = layout.over(origin.digits() & ~tiled);
      Tile tile =
          switch (origin) {
            case Origin.Known known ->
                new IndexValues(listing, mover.tiles()).make(known, wanted, point);
            case Origin.Stored stored -> read(stored, wanted, point);
            case Origin.Computed(Stage earlier) -> {
              Tile from = generator.result(earlier).fix(tiled, point);
              yield mover.move(
                  from, wanted, earlier.pending(from.spread()), generator.combiner(earlier));
            }
          };
      if (tile.shift() != null) {
        tiles.replaceAll(
            (_, other) ->
                Arrays.equals(other.shift(), tile.shift())
                    ? other
                    : mover.tiles().unshifted(other));
      }
      tiles.put(leaf, tile);
      arrived.add(tile.spread());
    }
    listing.at(stage.span);
    return tiles;
  }

  private Tile read(Origin.Stored stored, Spread wanted, long point) {
    listing.at(stored.span());
    List<Piece> pieces =
        stored.pieces().stream()
            .filter(
                piece -> piece.meets(tiled, point) && output.domain.valid(point | piece.point()))
            .toList();
    Tiles tiles = tiles(point);
    if (pieces.size() == 1 && pieces.getFirst().place().fix(tiled, 0).digits() == wanted.digits()) {
      return read(pieces.getFirst(), wanted, point);
    }
    Tile merged = tiles.fresh(wanted.paired(Spread.FREE));
    for (Piece piece : pieces) {
      tiles.copyWhere(read(piece, wanted, point), merged, piece.fixed() & ~tiled, piece.point());
    }
    tiles.zeroUnwritten(merged);
    return merged;
  }

  private Tile read(Piece piece, Spread wanted, long point) {
    Mover mover = mover(point);
    Spread part = wanted.over(piece.place().digits() & ~tiled);
    if (piece.place() instanceof Dram dram) {
      return mover.load(dram.fix(tiled, point), part);
    }
    Tile tile = piece.tile(output.domain::valid, tiled, point ^ piece.flipped());
    long flipped = piece.flipped() & ~tiled;
    if (flipped != 0) {
      Spread local = costs.unflipping(tile.spread(), flipped, part);
      Tile reversed = mover.move(tile, local, Pending.NONE, Mover.Combiner.NONE);
      Spread spread = reversed.spread();
      tile =
          Tile.of(
              Digits.has(flipped, spread.pair()) ? spread.paired(Spread.UNPAIRED) : spread,
              at -> reversed.at(at ^ flipped),
              reversed.shift());
    }
    return mover.move(tile, part, Pending.NONE, Mover.Combiner.NONE);
  }
}
