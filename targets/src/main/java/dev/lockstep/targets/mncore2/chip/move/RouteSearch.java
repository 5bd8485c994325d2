package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.mncore2.isa.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds the cheapest chains of transfers between two layouts, by branch and bound. */
final class RouteSearch {
  private static final Memory PES = Hop.PES;

  private static final List<List<Hop>> WITHIN_L1B = forms(PES, Memory.L1BM, PES);
  private static final List<List<Hop>> WITHIN_L2B =
      forms(PES, Memory.L1BM, Memory.L2BM, Memory.L1BM, PES);
  private static final List<List<Hop>> ACROSS =
      forms(PES, Memory.L1BM, Memory.L2BM, Memory.PDM, Memory.L2BM, Memory.L1BM, PES);
  private static final List<List<List<Hop>>> UP =
      List.of(
          forms(PES, Memory.L1BM, Memory.L2BM, Memory.DRAM),
          forms(PES, Memory.L1BM, Memory.L2BM, Memory.PDM, Memory.DRAM));
  private static final List<List<List<Hop>>> DOWN =
      List.of(
          forms(Memory.DRAM, Memory.L2BM, Memory.L1BM, PES),
          forms(Memory.DRAM, Memory.PDM, Memory.L2BM, Memory.L1BM, PES));

  /** A form that may help, with the fewest instructions that it could take. */
  private record Option(Hop hop, double least) {}

  private final Place from;
  private final Place to;
  private final Pending pending;
  private final Router router;
  private final Map<Place, Route> best = new LinkedHashMap<>();

  /** The least cost so far of routes that keep the PEs apart, and of those that do not. */
  private final double[] bounds = {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};

  private int tried;

  RouteSearch(Place from, Place to, Pending pending, Padding padding) {
    this.from = from;
    this.to = to;
    this.pending = pending;
    router = new Router(from, to, pending, padding);
  }

  /** Lists the forms for each step of a way through some memories. */
  private static List<List<Hop>> forms(Memory... memories) {
    return IntStream.range(1, memories.length)
        .mapToObj(i -> Hop.between(memories[i - 1], memories[i]))
        .toList();
  }

  /**
   * Returns the best routes that are right in the slots above the PE. Towards DRAM there is at most
   * one, which is right in all.
   */
  Collection<Route> run() {
    for (List<List<Hop>> way : ways()) {
      List<List<Option>> options = new ArrayList<>();
      for (List<Hop> forms : way) {
        List<Option> useful = new ArrayList<>();
        forms.stream()
            .filter(this::mayHelp)
            .forEach(hop -> useful.add(new Option(hop, least(hop))));
        useful.sort(Comparator.comparingDouble(Option::least));
        if (useful.isEmpty()) {
          break;
        }
        options.add(useful);
      }
      if (options.size() == way.size()) {
        double[] counts = options.stream().mapToDouble(useful -> useful.getFirst().least).toArray();
        Hop[] chain = options.stream().map(useful -> useful.getFirst().hop).toArray(Hop[]::new);
        extend(options, Arrays.asList(chain), counts, chain.length - 1);
      }
    }
    return best.values();
  }

  /** Returns how many chains it has looked at. */
  int tried() {
    return tried;
  }

  private List<List<List<Hop>>> ways() {
    if (from instanceof Dram || to instanceof Dram) {
      return from instanceof Dram ? DOWN : UP;
    }
    int top = Slot.COUNT - 1;
    while (top >= Slot.L1B && Slot.serves(from.at(top), to.at(top))) {
      top--;
    }
    return List.of(top >= Slot.SIDE ? ACROSS : top >= Slot.L1B ? WITHIN_L2B : WITHIN_L1B);
  }

  /** Rules out the forms that fail, or lose to a narrower one, whatever the rest of the chain. */
  private boolean mayHelp(Hop hop) {
    boolean rises = hop.rises();
    if (hop.source().level() == hop.target().level()) {
      return true;
    }
    Spread end = (Spread) (rises ? from : to);
    if (hop.isDoubleWidth()
        && (end.pair() == Spread.UNPAIRED || (rises && (end.width() == 1 || end.local() == 0)))) {
      return false;
    }
    if ((rises ? hop.leaving() : hop.entering()) == Hop.Sharing.ALL) {
      for (int slot : rises ? hop.left() : hop.entered()) {
        boolean shares =
            rises
                ? end.at(slot) == Slot.COPY || Digits.has(pending.digits(), end.at(slot))
                : end.at(slot) < 0;
        if (!shares) {
          return false;
        }
      }
    }
    boolean hasWires = false;
    for (int port : rises ? hop.from() : hop.to()) {
      if (port >= Slot.MAB && port < Slot.COUNT) {
        hasWires = true;
        if (end.at(port) >= 0) {
          return true;
        }
      }
    }
    return !hasWires;
  }

  /** Counts the digits that neither a wire nor a unit outside the hop can take. */
  private double least(Hop hop) {
    if (hop.source().level() == hop.target().level()) {
      return 1;
    }
    Place end = hop.rises() ? from : to;
    long shared = 0;
    for (int slot : hop.rises() ? hop.left() : hop.entered()) {
      shared |= slot >= Slot.MAB ? Digits.of(end.at(slot)) : 0;
    }
    if (hop.isMv()) {
      return Digits.count(shared & ~pending.digits());
    }
    boolean atPes = hop.source() == PES || hop.target() == PES;
    long parked =
        pending.digits() | Digits.of(new int[] {from.at(0), from.at(1), from.at(Slot.WORD)});
    for (int slot = atPes ? Slot.MAB : Slot.L1B; slot < Slot.COUNT; slot++) {
      parked |= Digits.of(end.at(slot)) & ~shared;
    }
    int wires = Hop.window(hop.rises() ? hop.from() : hop.to());
    boolean carriesPes = atPes && !hop.joinsPes();
    for (int slot = Slot.PE; slot < Slot.MAB; slot++) {
      boolean isDigit =
          from instanceof Dram || (from.at(slot) >= 0 && !Digits.has(parked, from.at(slot)));
      wires += isDigit ? (carriesPes ? 1 : 0) : (atPes ? 0 : -1);
    }
    return Math.max(1, Digits.count(from.digits() & ~parked) / (1 << wires));
  }

  /** Tries every form for a hop and those before it. */
  private void extend(List<List<Option>> options, List<Hop> chain, double[] counts, int index) {
    for (Option option : options.get(index)) {
      chain.set(index, option.hop);
      counts[index] = option.least;
      int kind = chain.getLast().joinsPes() ? 1 : 0;
      if (Route.cost(chain, counts, chain.size() == 2) >= bounds[kind]) {
        continue;
      }
      if (index > 0) {
        extend(options, chain, counts, index - 1);
        continue;
      }
      tried++;
      Route route = router.along(chain);
      if (route != null && route.cost() < bounds[kind]) {
        bounds[kind] = route.cost();
        best.put(route.end(), route);
      }
    }
    chain.set(index, options.get(index).getFirst().hop);
    counts[index] = options.get(index).getFirst().least;
  }
}
