package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.Pending;
import dev.lockstep.targets.mncore2.chip.move.Place;
import dev.lockstep.targets.mncore2.chip.move.Planner;
import dev.lockstep.targets.mncore2.chip.move.Slot;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Estimates how many lines a way to do a stage takes, and decides how it is tiled. */
final class Costs {
  /** The most cells of a tile in a PE: half of a register file. */
  private static final int TILE_CELLS = 128;

  /** The same beside a resident factor, whose every cell is used once for each tile. */
  private static final int STREAMED_CELLS = 512;

  /** The most cells of a result that is kept whole for a later stage. */
  static final int KEPT_CELLS = 1024;

  /** The most places that one tile may read; many may be the same cell. */
  private static final int NAMED_CELLS = 1 << 14;

  private record Move(Place from, Spread to, Pending pending, double share) {}

  private final Planner planner;
  private final Map<Stage, Work> chosen;

  /** Takes the ways of the earlier stages. */
  Costs(Output output, Map<Stage, Work> chosen) {
    planner = output.planner;
    this.chosen = chosen;
  }

  /** Returns how a leaf lies before it is fetched, or null if it is made in place. */
  @Nullable Place source(Origin origin) {
    return switch (origin) {
      case Origin.Stored stored ->
          stored.pieces().isEmpty() ? null : stored.pieces().getFirst().place();
      case Origin.Computed(Stage stage) -> requireNonNull(chosen.get(stage)).results(stage);
      case Origin.Known _ -> null;
    };
  }

  /** Returns the lines that a stage would take with every multiplier of the chip busy. */
  static double atLeast(Stage stage, Assumptions known) {
    int rows = Product.formats(stage, known).stream().mapToInt(BlockFormat::size).max().orElse(0);
    double perCycle = Math.max(2 * Level.PE.units(), Level.MAB.units() * rows * rows);
    return Membership.of(stage) == null ? Digits.count(stage.digits) / perCycle / Chip.CYCLES : 0;
  }

  /** Tells whether a later stage needs more of a stage's results than the whole chip keeps. */
  static boolean keepsTooMuch(Stage stage) {
    return !stage.isLast() && Digits.count(stage.kept()) > 2.0 * Level.PE.units() * KEPT_CELLS;
  }

  /** Returns the digits whose values are taken one after another, a tile for each. */
  long tiled(Stage stage, Work work) {
    Product product = work.product();
    long fixed = work.side();
    if (product != null) {
      fixed =
          Digits.of(product.summed())
              | Digits.of(product.rows())
              | Digits.of(product.matrix().lanes())
              | Digits.of(product.vectors().lanes());
    }
    long resident = product == null ? 0 : product.resident();
    fixed |= resident;
    int most = resident == 0 ? TILE_CELLS : STREAMED_CELLS;
    long tiled = shrink(0, work.results(stage).local(), ~fixed, ~fixed, most);
    for (Map.Entry<Value, Spread> part : work.parts(stage)) {
      for (Value leaf : stage.output.formula.leavesOf(part.getKey())) {
        Origin origin = stage.output.origin(leaf);
        Spread wanted = part.getValue().over(origin.digits());
        if (product != null
            || !(source(origin) instanceof Spread spread && spread.serves(wanted))) {
          tiled = shrink(tiled, wanted.local(), stage.reduced & ~fixed, ~fixed, most);
        }
      }
    }
    return tiled;
  }

  private static long shrink(long given, long local, long preferred, long allowed, int most) {
    long tiled = given;
    while (Digits.count(local & ~tiled) > most && (local & ~tiled & allowed) != 0) {
      long left = local & ~tiled;
      tiled |= Long.highestOneBit(left & ((left & preferred) != 0 ? preferred : allowed));
    }
    return tiled;
  }

  /**
   * Returns the cost of a stage, with that of taking its results to a goal, or infinity if it is
   * above a bound. Planning is slow, so the least costs of the moves are tried first.
   */
  double of(Stage stage, Work work, Place goal, double bound) {
    long tiled = tiled(stage, work);
    Spread results = work.results(stage);
    if (!stage.isLast() && results.cells() > KEPT_CELLS) {
      return Double.POSITIVE_INFINITY;
    }
    results = results.fix(tiled, 0);
    Place wanted = (goal instanceof Spread spread ? spread.over(stage.kept()) : goal).fix(tiled, 0);
    List<Move> moves = new ArrayList<>();
    double each = arithmetic(stage, work, tiled);
    for (Map.Entry<Value, Spread> part : work.parts(stage)) {
      for (Value leaf : stage.output.formula.leavesOf(part.getKey())) {
        boolean isShared = work.product() != null && (part.getValue().digits() & tiled) == 0;
        double share = isShared ? 1 / Digits.count(tiled) : 1;
        each +=
            share
                * fetch(
                    stage.output.origin(leaf), part.getValue().fix(tiled, 0), tiled, share, moves);
      }
    }
    double tiles = Digits.count(tiled);
    double deliveries = Digits.count(tiled & stage.kept());
    double delivery = Planner.atLeast(results.copied(), wanted);
    each +=
        moves.stream().mapToDouble(move -> move.share * Planner.atLeast(move.from, move.to)).sum();
    List<Spread> arrived = new ArrayList<>();
    for (Move move : moves) {
      if (tiles * each + deliveries * delivery > bound) {
        return Double.POSITIVE_INFINITY;
      }
      each +=
          move.share
              * (planner.cost(move.from, move.to, move.pending)
                  - Planner.atLeast(move.from, move.to));
      planner.end(move.from, move.to, move.pending).ifPresent(end -> arrived.add((Spread) end));
    }
    if (!(tiles * each + deliveries * delivery < bound)) {
      return Double.POSITIVE_INFINITY;
    }
    results = withCopies(results, arrived);
    return tiles * each + deliveries * planner.cost(results, wanted, stage.pending(results));
  }

  private static double arithmetic(Stage stage, Work work, long tiled) {
    Spread layout = work.layout().fix(tiled, 0);
    Product product = work.product();
    Membership search = work.search();
    double own =
        product != null
            ? product.cost(stage, layout, tiled)
            : search != null ? search.cost(stage, layout) : 0;
    if (own > 0) {
      return own
          + work.parts(stage).stream()
              .mapToDouble(
                  part ->
                      part.getValue().fix(tiled, 0).steps()
                          * stage.output.operations(part.getKey()))
              .sum();
    }
    Value term = work.parts(stage).getFirst().getKey();
    Spread results = work.results(stage).fix(tiled, 0);
    double turns = layout.cells() / results.cells();
    double combining = (term.op() == Op.MUL || term.op() == Op.SELECT || turns == 1) ? 0 : 1;
    return results.steps() * turns * (stage.output.operations(term) + combining);
  }

  /** A result that is asked for in the first unit only is in all those that have its operands. */
  static Spread withCopies(Spread results, Collection<Spread> operands) {
    Spread more = results;
    for (int slot = Slot.PE; slot < Slot.COUNT; slot++) {
      int at = slot;
      if (results.at(slot) == Slot.ZERO && operands.stream().allMatch(o -> o.at(at) == Slot.COPY)) {
        more = more.with(slot, Slot.COPY);
      }
    }
    return more;
  }

  /** Lists the moves that bring a leaf to a layout, and returns what else that costs. */
  private double fetch(Origin origin, Spread layout, long tiled, double share, List<Move> moves) {
    Spread wanted = layout.over(origin.digits() & ~tiled);
    double cost = 0;
    switch (origin) {
      case Origin.Known known -> cost = IndexValues.cost(known, wanted);
      case Origin.Computed(Stage stage) -> {
        Spread from = requireNonNull(chosen.get(stage)).results(stage).fix(tiled, 0);
        moves.add(new Move(from, wanted, stage.pending(from), share));
      }
      case Origin.Stored stored -> {
        for (Piece piece : stored.pieces()) {
          Place from = piece.place().fix(tiled, 0);
          if (from instanceof Spread spread && spread.cells() > NAMED_CELLS) {
            return Double.POSITIVE_INFINITY;
          }
          Spread part = wanted.over(from.digits());
          if (from instanceof Spread spread && (piece.flipped() & ~tiled) != 0) {
            from = unflipping(spread, piece.flipped(), part);
            cost += planner.cost(spread, from, Pending.NONE);
          }
          moves.add(new Move(from, part, Pending.NONE, share));
          cost += piece.fixed() == 0 ? 0 : 2 + part.steps();
        }
      }
    }
    return cost;
  }

  /** Returns the best layout to pass through in which some digits are local, to be renumbered. */
  Spread unflipping(Spread from, long flipped, Spread to) {
    Spread copied = from.paired(Spread.FREE);
    Spread exchanged = copied;
    for (int slot = Slot.WORD; slot < Slot.COUNT; slot++) {
      if (Digits.has(flipped, from.at(slot))) {
        long spare = exchanged.local() & ~flipped;
        copied = copied.with(slot, Slot.COPY);
        exchanged =
            exchanged.with(slot, spare == 0 ? Slot.COPY : Long.numberOfTrailingZeros(spare));
      }
    }
    return Stream.of(copied, exchanged)
        .min(
            Comparator.comparingDouble(
                mid -> planner.cost(from, mid, Pending.NONE) + planner.cost(mid, to, Pending.NONE)))
        .orElseThrow();
  }
}
