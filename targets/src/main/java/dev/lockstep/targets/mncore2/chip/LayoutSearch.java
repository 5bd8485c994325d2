package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.Dram;
import dev.lockstep.targets.mncore2.chip.move.Place;
import dev.lockstep.targets.mncore2.chip.move.Planner;
import dev.lockstep.targets.mncore2.chip.move.Slot;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Finds good layouts to do a stage in. It starts from those of its operands and its goal, and keeps
 * giving one level of the chip other digits while that helps. That is how work spreads over units
 * that hold only copies.
 */
final class LayoutSearch {
  /** The runs of slots that are changed together, as first and end. */
  private static final int[][] LEVELS = {
    {Slot.MAB, Slot.L1B},
    {Slot.L1B, Slot.SIDE},
    {Slot.SIDE, Slot.COUNT},
    {Slot.PE, Slot.MAB},
    {Slot.MAB, Slot.MAB + 2},
    {Slot.MAB + 2, Slot.L1B},
    {Slot.GROUP, Slot.COUNT},
    {Slot.SIDE, Slot.GROUP},
    {Slot.WORD, Slot.PE}
  };

  /** How many of the best layouts so far are changed in each round. */
  private static final int BEAM = 3;

  private static final int MOST_ROUNDS = 6;
  private static final int LONG_PROGRAM = 200;

  /** The most {@link Planner#effort} for one search: about a second. */
  private static final long MOST_EFFORT = 400_000;

  /** A way is of no interest if it costs this much more than the best, and some lines on top. */
  private static final double SLACK = 1.2;

  private static final int SLACK_LINES = 5;

  /** A way to do the stage, and its estimated cost. */
  record Candidate(Work work, double cost) {}

  private final Stage stage;
  private final Costs costs;
  private final Place goal;
  private final Spread near;
  private final List<Spread> bases = new ArrayList<>();
  private final List<Candidate> found = new ArrayList<>();
  private final Map<Value, Spread> sources = new HashMap<>();
  private double lowest = Double.POSITIVE_INFINITY;

  private LayoutSearch(Stage stage, Costs costs) {
    this.stage = stage;
    this.costs = costs;

    Place target = stage.output.target.place();
    near = inPes(target).over(stage.kept());
    goal = (stage.isLast() || target instanceof Spread) ? target : near;
    for (Value leaf : stage.output.formula.leavesOf(stage.term)) {
      bases.add(source(leaf));
    }
    bases.add(near);
  }

  /** Returns the ways that were tried, best first. */
  static List<Candidate> run(Stage stage, Costs costs, Assumptions known) {
    LayoutSearch search = new LayoutSearch(stage, costs);
    List<BlockFormat> formats = Product.formats(stage, known);
    if (!formats.isEmpty()) {
      search.climb(layout -> search.products(layout, formats), Slot.MAB);
    }
    Membership membership = Membership.of(stage);
    if (membership != null) {
      search.climb(layout -> search.lookups(layout, membership), Slot.PE);
    }
    // A product of two matrices is never faster on the vector units.
    if (search.found.isEmpty() || Long.bitCount(stage.digits) < 12 || stage.term.op() != Op.MUL) {
      search.climb(search::vectorWays, Stage.isWide(stage.term) ? Slot.PE : Slot.WORD);
    }
    search.found.sort(Comparator.comparingDouble(Candidate::cost));
    return search.found;
  }

  private static Spread inPes(Place place) {
    return place instanceof Dram dram ? Home.natural(dram) : (Spread) place;
  }

  /** Returns how the largest leaf of an expression lies. */
  private Spread source(Value value) {
    return stage.output.formula.leavesOf(value).stream()
        .map(leaf -> costs.source(stage.output.origin(leaf)))
        .filter(Objects::nonNull)
        .map(place -> inPes(requireNonNull(place)))
        .max(Comparator.comparingInt(spread -> Long.bitCount(spread.digits())))
        .orElse(near);
  }

  private List<Work> vectorWays(Spread layout) {
    long terms = layout.local() & stage.reduced & ~stage.output.domain.padded();
    long side = Digits.lowest(terms, Math.max(0, 2 - Long.bitCount(layout.local() & stage.kept())));
    return LongStream.of(0, side)
        .distinct()
        .mapToObj(each -> new Work(layout, each, null, null))
        .toList();
  }

  /** Padding would mark the table anywhere, and tiles would each need one. */
  private List<Work> lookups(Spread layout, Membership membership) {
    Spread lanes = Stage.isWide(stage.term) ? layout : layout.with(Slot.WORD, Slot.ZERO);
    Work work = new Work(lanes, 0, null, membership);
    boolean fits =
        (Digits.of(layout.slots()) & stage.output.domain.padded()) == 0
            && costs.tiled(stage, work) == 0;
    return fits ? List.of(work) : List.of();
  }

  private List<Work> products(Spread layout, List<BlockFormat> formats) {
    List<Work> ways = new ArrayList<>();
    for (BlockFormat format : formats) {
      if (format != BlockFormat.SINGLE || ways.isEmpty()) {
        Product.all(
                stage, format, layout, value -> sources.computeIfAbsent(value, this::source), near)
            .forEach(product -> ways.add(new Work(layout, 0, product, null)));
      }
    }
    return ways;
  }

  /** Searches over the slots from {@code first} up. */
  private void climb(Function<Spread, List<Work>> ways, int first) {
    Map<Spread, Double> tried = new LinkedHashMap<>();
    Set<Spread> changed = new HashSet<>();
    List<Spread> next = starts(first);
    long start = stage.output.planner.effort();
    for (int round = 0; round < MOST_ROUNDS && !next.isEmpty(); round++) {
      for (Spread layout : next) {
        // A long program is worth a longer search, and so is finding any way at all.
        double allowed = MOST_EFFORT * Math.clamp(lowest / LONG_PROGRAM, 1, 8);
        if (round == 0 || stage.output.planner.effort() - start < allowed) {
          tried.computeIfAbsent(layout, _ -> cost(ways.apply(layout)));
        }
      }
      next = new ArrayList<>();
      for (Spread layout :
          tried.keySet().stream()
              .sorted(Comparator.comparingDouble(tried::get))
              .limit(BEAM)
              .toList()) {
        if (changed.add(layout)
            && (round == 0 || Double.isFinite(tried.getOrDefault(layout, 0.0)))) {
          next.addAll(neighbours(layout, first));
        }
      }
    }
  }

  private double cost(List<Work> ways) {
    double least = Double.POSITIVE_INFINITY;
    for (Work work : ways) {
      double cost = costs.of(stage, work, goal, SLACK * lowest + SLACK_LINES);
      lowest = Math.min(lowest, cost);
      least = Math.min(least, cost);
      if (Double.isFinite(cost)) {
        found.add(new Candidate(work, cost));
      }
    }
    return least;
  }

  /** Returns what a slot without a digit holds: copies only if the goal has a use for them. */
  private int idle(int slot) {
    return (slot >= Slot.PE && goal.at(slot) == Slot.ZERO) ? Slot.ZERO : Slot.COPY;
  }

  private List<Spread> starts(int first) {
    // Lanes of under 32 bits cannot change places.
    Spread empty = Spread.everywhere(stage.digits).with(0, near.at(0), near.at(1));
    List<Spread> starts = new ArrayList<>();
    for (Spread base : bases) {
      Spread start = take(empty, base, first, Slot.COUNT);
      starts.add(start);
      for (Spread other : bases) {
        for (int slot = first; slot < Slot.COUNT; slot++) {
          boolean fills = start.at(slot) < 0 && Digits.has(start.local(), other.at(slot));
          start = fills ? start.with(slot, other.at(slot)) : start;
        }
      }
      starts.add(start);
    }
    return starts;
  }

  /** Gives some slots what they hold in another layout. */
  private Spread take(Spread layout, Spread from, int first, int end) {
    return layout.with(
        first,
        IntStream.range(first, end)
            .map(
                slot ->
                    Digits.has(stage.digits, from.at(slot))
                        ? from.at(slot)
                        : from.at(slot) == Slot.ZERO ? Slot.ZERO : idle(slot))
            .toArray());
  }

  private List<Spread> neighbours(Spread layout, int from) {
    List<Spread> neighbours = new ArrayList<>();
    for (int[] level : LEVELS) {
      int first = level[0];
      int count = level[1] - first;
      if (first < from) {
        continue;
      }
      bases.forEach(base -> neighbours.add(take(layout, base, first, level[1])));
      Spread cleared =
          layout.with(first, IntStream.range(first, level[1]).map(this::idle).toArray());
      neighbours.add(cleared);
      if (first == Slot.WORD) {
        neighbours.add(layout.with(first, Slot.ZERO));
      }
      for (long axis : stage.output.domain.axes()) {
        int[] free = Digits.list(axis & cleared.local());
        int taken = Math.min(count, free.length);
        if (taken > 0) {
          neighbours.add(cleared.with(first, Arrays.copyOf(free, taken)));
          neighbours.add(
              cleared.with(first, Arrays.copyOfRange(free, free.length - taken, free.length)));
        }
      }
    }
    return neighbours;
  }
}
