package dev.lockstep.targets.imagine;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives addresses to things that are in use for an arc of a loop's period. */
final class Arcs {
  /** At how many places the circle is cut before there is taken to be no way. */
  private static final int CUTS = 6;

  private Arcs() {}

  /** Some words that are in use for {@code length} cycles from {@code start}, at most a period. */
  record Arc(int start, int length, int size) {}

  /**
   * Returns an address for each arc, from {@code lowest} to below {@code end}, if it finds them.
   */
  static Optional<int[]> allocate(List<Arc> arcs, int period, int lowest, int end) {
    return IntStream.range(0, Math.min(CUTS, period))
        .mapToObj(cut -> sweep(arcs, period, cut * period / Math.min(CUTS, period), lowest, end))
        .flatMap(Optional::stream)
        .findFirst();
  }

  /** The arcs over the cut come first, and then the others by their starts. */
  private static Optional<int[]> sweep(List<Arc> arcs, int period, int cut, int lowest, int end) {
    int[] starts =
        arcs.stream().mapToInt(arc -> Math.floorMod(arc.start() - cut, period)).toArray();
    List<Integer> order =
        IntStream.range(0, arcs.size())
            .boxed()
            .sorted(
                Comparator.comparingInt(
                    i -> starts[i] - (starts[i] + arcs.get(i).length() > period ? period : 0)))
            .toList();
    // Each set holds two periods, so that an arc is one range of it.
    List<BitSet> busy = Stream.generate(BitSet::new).limit(Math.max(0, end)).toList();
    int[] addresses = new int[arcs.size()];
    for (int i : order) {
      Arc arc = arcs.get(i);
      int from = starts[i];
      int to = from + arc.length();
      addresses[i] = tightest(busy, arc.size(), from, to, lowest);
      if (addresses[i] < 0) {
        return Optional.empty();
      }
      for (BitSet word : busy.subList(addresses[i], addresses[i] + arc.size())) {
        word.set(from, to);
        word.set(from + period, to + period);
        word.set(0, Math.max(0, to - period));
      }
    }
    return Optional.of(addresses);
  }

  /** Finds the free words that are next needed soonest, which keeps long gaps for long arcs. */
  private static int tightest(List<BitSet> busy, int size, int from, int to, int lowest) {
    int best = -1;
    long soonest = Long.MAX_VALUE;
    for (int address = lowest; address + size <= busy.size(); address++) {
      long next = Integer.MAX_VALUE;
      for (int word = address; word < address + size && next >= to; word++) {
        int needed = busy.get(word).nextSetBit(from);
        next = needed < 0 ? next : Math.min(next, needed);
      }
      if (next >= to && next < soonest) {
        best = address;
        soonest = next;
      }
    }
    return best;
  }
}
