package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.mncore2.isa.Chip;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cheapest way from one layout to another, reducing over pending digits on the way. It is
 * a search for a shortest path, whose edges are the {@link Step}s that bring a layout nearer.
 */
public final class Planner {
  /** The most cells of a tensor in a PE on the way. */
  private static final int MOST_CELLS = 1024;

  private static final int MOST_STEPS = 7;

  /** Setting up a search for routes takes about as long as trying this many chains. */
  private static final int SEARCH_EFFORT = 30;

  /** The low bits of a DRAM address that even the narrowest transfers keep together. */
  private static final int NARROWEST = 6;

  /** A path, as its last step and the path before that. */
  record Path(Place end, double cost, int length, @Nullable Step step, @Nullable Path before) {
    List<Step> steps() {
      List<Step> steps = before == null ? new ArrayList<>() : before.steps();
      if (step != null) {
        steps.add(step);
      }
      return steps;
    }
  }

  /** A path to go on from, perhaps by a trip whose routes are still to be found. */
  private record Lead(double least, Path path, @Nullable Place trip) {}

  private record Question(Place from, Place to, Pending pending) {}

  private final Map<Question, Optional<Path>> paths = new HashMap<>();
  private final Map<Question, Collection<Route>> routes = new HashMap<>();

  private final Padding padding;
  private long effort;

  public Planner(Padding padding) {
    this.padding = padding;
  }

  Padding padding() {
    return padding;
  }

  /** Returns about how many lines a move takes, or infinity if there is no way. */
  public double cost(Place from, Place to, Pending pending) {
    return path(from, to, pending).map(Path::cost).orElse(Double.POSITIVE_INFINITY);
  }

  /** Returns the layout that a move ends in, which may have more copies than were asked for. */
  public Optional<Place> end(Place from, Place to, Pending pending) {
    return path(from, to, pending).map(Path::end);
  }

  Optional<Path> path(Place from, Place to, Pending pending) {
    return paths.computeIfAbsent(new Question(shape(from), shape(to), pending), this::search);
  }

  /** Returns a measure of the time that it has spent, which is the same on any host. */
  public long effort() {
    return effort;
  }

  private Collection<Route> findRoutes(Question question) {
    RouteSearch search = new RouteSearch(question.from, question.to, question.pending, padding);
    Collection<Route> found = search.run();
    effort += search.tried() + SEARCH_EFFORT;
    return found;
  }

  private static Place shape(Place place) {
    return place instanceof Dram dram ? dram.shape() : place;
  }

  private Optional<Path> search(Question question) {
    for (int slot = 0; slot < Slot.WORD; slot++) {
      if (!Slot.serves(question.from.at(slot), question.to.at(slot))) {
        return Optional.empty();
      }
    }
    PriorityQueue<Lead> queue = new PriorityQueue<>(Comparator.comparingDouble(Lead::least));
    queue.add(new Lead(0, new Path(question.from, 0, 0, null, null), null));
    Set<Place> seen = new HashSet<>();
    while (!queue.isEmpty()) {
      Lead lead = queue.remove();
      Path path = lead.path;
      if (lead.trip != null) {
        new Edges(question, path, queue).routes(lead.trip);
      } else if (path.end instanceof Spread spread
          ? question.to instanceof Spread goal && spread.serves(goal)
          : path.step != null) {
        return Optional.of(path);
      } else if (path.length < MOST_STEPS && seen.add(path.end)) {
        new Edges(question, path, queue).add();
      }
    }
    return Optional.empty();
  }

  /** Returns a number of lines that a move takes at least, without looking for it. */
  public static double atLeast(Place from, Place to) {
    if (from instanceof Dram || to instanceof Dram) {
      Place far = from instanceof Dram ? from : to;
      // The paths below an L2BM carry 256 long words a step.
      double each = Digits.count(far.digits() & ~Digits.of(far.at(Slot.WORD))) / Chip.L2BS / 256;
      return from instanceof Dram
          ? (to instanceof Spread spread ? 2 + Math.max(each, traffic(spread)) : 0)
          : 6 + Math.max(0, each - 1);
    }
    for (int slot = Slot.COUNT - 1; slot >= Slot.PE; slot--) {
      if (from.at(slot) != Slot.COPY && from.at(slot) != to.at(slot)) {
        return slot >= Slot.L1B ? 8 : 2;
      }
    }
    return 0;
  }

  /** Returns the least steps that bring a layout into L1BM and from there to the PEs. */
  private static double traffic(Spread spread) {
    double perL1b =
        Digits.count(
            spread.local() | Digits.of(Arrays.copyOfRange(spread.slots(), Slot.PE, Slot.L1B)));
    return Math.max(perL1b / Chip.PES_PER_L1B, spread.cells() / (2 * Chip.CYCLES));
  }

  /** The steps that may follow a path. */
  private final class Edges {
    private final Place goal;
    private final Pending pending;
    private final Path path;
    private final PriorityQueue<Lead> queue;

    Edges(Question question, Path path, PriorityQueue<Lead> queue) {
      goal = question.to;
      pending = question.pending;
      this.path = path;
      this.queue = queue;
    }

    private void add(Step step, double cost) {
      if (!(step.end() instanceof Spread spread && spread.cells() > MOST_CELLS)) {
        Path longer = new Path(step.end(), path.cost + cost, path.length + 1, step, path);
        double rest = step.end() instanceof Dram ? 0 : atLeast(step.end(), goal);
        queue.add(new Lead(longer.cost + rest, longer, null));
      }
    }

    void add() {
      if (path.end instanceof Dram dram) {
        if (goal instanceof Spread wanted && dram.isAligned()) {
          // An MV that ends past the tensor would leave some units with what nothing wrote.
          long padded = (low(dram, NARROWEST) & padding.digits()) == 0 ? 0 : padding.digits();
          trip(withoutDigits(wanted, low(dram, 2) | padded));
          trip(withoutDigits(wanted, low(dram, NARROWEST) | padded));
        }
        return;
      }
      Spread at = (Spread) path.end;
      if ((at.local() & pending.digits()) != 0) {
        Spread folded = at.over(at.digits() & ~(at.local() & pending.digits()));
        add(new Step.Fold(folded.paired(Spread.FREE)), at.steps() + 2);
      } else if (goal instanceof Dram dram) {
        trip(dram);
        towards(at, entrance(at, dram, 2));
        towards(at, entrance(at, dram, NARROWEST));
      } else {
        towards(at, (Spread) goal);
      }
    }

    /** Returns the digits in a lane and in the lowest bits of an address. */
    private static long low(Dram dram, int bits) {
      return Digits.of(IntStream.range(0, bits).map(dram::position).toArray())
          | Digits.of(dram.at(Slot.WORD));
    }

    /** Returns a layout near the present one from which a trip to DRAM is possible. */
    private Spread entrance(Spread at, Dram dram, int bits) {
      Spread wanted = withoutDigits(at.over(dram.digits()), low(dram, bits));
      for (int slot = Slot.MAB; slot < Slot.COUNT; slot++) {
        boolean emptied = wanted.at(slot) == Slot.COPY && at.at(slot) != Slot.COPY;
        wanted = emptied ? wanted.with(slot, Slot.ZERO) : wanted;
      }
      return wanted
          .with(Slot.WORD, dram.at(Slot.WORD), dram.position(0), dram.position(1))
          .paired(Spread.FREE);
    }

    /** Leaves copies in the slots above the PE that want one of some digits. */
    private static Spread withoutDigits(Spread wanted, long digits) {
      Spread result = wanted;
      for (int slot = Slot.MAB; slot < Slot.COUNT; slot++) {
        result = Digits.has(digits, wanted.at(slot)) ? result.with(slot, Slot.COPY) : result;
      }
      return result;
    }

    private void trip(Place to) {
      double sends = path.end instanceof Spread spread ? spread.cells() / (2 * Chip.CYCLES) : 0;
      double least = Math.max(atLeast(path.end, to), sends + 1);
      queue.add(
          new Lead(
              path.cost
                  + least
                  + (goal instanceof Dram && !goal.equals(to) ? atLeast(to, goal) : 0),
              path,
              to));
    }

    void routes(Place to) {
      for (Route route :
          routes.computeIfAbsent(new Question(path.end, to, pending), Planner.this::findRoutes)) {
        add(new Step.Trip(route), route.cost());
      }
    }

    private void towards(Spread at, Spread wanted) {
      slice(at, wanted);
      lanes(at, wanted.at(Slot.WORD));
      boolean pesServe = serves(at, wanted, Slot.PE, Slot.MAB);
      // A 64-bit number counts as a copy in both words, and must not be taken apart.
      boolean isWhole = at.at(Slot.WORD) == Slot.COPY && wanted.at(Slot.WORD) == Slot.COPY;
      if (!isWhole && (!pesServe || !serves(at, wanted, Slot.WORD, Slot.PE))) {
        transpose(at, wanted, Slot.WORD);
      }
      if (!pesServe && at.width() == 2) {
        transpose(at, wanted, Slot.PE);
      }
      if (Digits.has(pending.digits(), at.at(Slot.PE))
          && Digits.has(pending.digits(), at.at(Slot.PE + 1))) {
        Spread end =
            at.over(at.digits() & ~Digits.of(new int[] {at.at(Slot.PE), at.at(Slot.PE + 1)}));
        add(new Step.Circle(end.paired(Spread.FREE)), 3 * at.steps() + 2);
      }
      Spread reachable = withoutDigits(wanted, Digits.of(Arrays.copyOf(at.slots(), Slot.MAB)));
      if (!pesServe || !serves(at, reachable, Slot.MAB, Slot.COUNT)) {
        trip(reachable);
      }
    }

    private static boolean serves(Spread at, Spread wanted, int from, int to) {
      return IntStream.range(from, to).allMatch(slot -> Slot.serves(at.at(slot), wanted.at(slot)));
    }

    private void slice(Spread at, Spread wanted) {
      Spread end = at;
      for (int slot = Slot.PE; slot < Slot.COUNT; slot++) {
        if (at.at(slot) == Slot.COPY && Digits.has(at.local(), wanted.at(slot))) {
          end = end.with(slot, wanted.at(slot));
        }
      }
      if (end.local() != at.local()) {
        int pair = end.pair() == Spread.FREE ? Spread.UNPAIRED : end.pair();
        add(new Step.Slice(end.paired(pair)), path.length == 0 ? 2.5 : 3 + end.steps());
      }
    }

    private void lanes(Spread at, int wanted) {
      int held = at.at(Slot.WORD);
      if (Slot.serves(held, wanted)) {
        return;
      }
      if (held != Slot.ZERO && held != Slot.COPY) {
        add(new Step.Lanes(at.with(Slot.WORD, Slot.ZERO).paired(Spread.UNPAIRED)), 0.1);
      } else if (wanted == Slot.COPY || Digits.has(at.local(), wanted)) {
        Spread end = at.with(Slot.WORD, wanted).paired(Spread.FREE);
        boolean inPlace = held == Slot.ZERO && wanted >= 0 && at.pair() == Spread.FREE;
        add(new Step.Lanes(end), inPlace ? 0.1 : Math.ceil(end.cells() / 2) + 1);
      }
    }

    /** Fills the slots as wanted where it can, and the rest with copies or with any digits. */
    private void transpose(Spread at, Spread wanted, int first) {
      int[] plain = Arrays.copyOfRange(wanted.slots(), first, Slot.MAB);
      int[] full = plain.clone();
      long spare = at.local() & ~Digits.of(wanted.slots());
      for (int i = 0; i < plain.length; i++) {
        if (!Digits.has(at.local(), plain[i])) {
          plain[i] = plain[i] == Slot.ZERO ? Slot.ZERO : Slot.COPY;
          full[i] = spare == 0 ? plain[i] : Long.numberOfTrailingZeros(spare);
          spare &= spare - 1;
        }
      }
      for (int[] rows : List.of(plain, full)) {
        double steps = Digits.count(at.local() & ~Digits.of(rows)) * (Slot.MAB - first - 1);
        add(new Step.Transpose(at.with(first, rows).paired(Spread.FREE), first), steps + 2.2);
      }
    }
  }
}
