package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Memory;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The cells whose contents nobody wants at the end of some code. */
final class Scratch {
  /** By space, whether the cells from each key to the next are scratch. */
  private final Map<Object, NavigableMap<Integer, Boolean>> spaces = new HashMap<>();

  Scratch copy() {
    Scratch copy = new Scratch();
    spaces.forEach((space, runs) -> copy.spaces.put(space, new TreeMap<>(runs)));
    return copy;
  }

  private NavigableMap<Integer, Boolean> runs(Object space) {
    return spaces.computeIfAbsent(space, _ -> new TreeMap<>(Map.of(0, false)));
  }

  private boolean at(Object space, int cell) {
    return requireNonNull(runs(space).floorEntry(cell)).getValue();
  }

  void set(Object space, int from, int to, boolean scratch) {
    if (from >= to) {
      return;
    }
    boolean after = at(space, to);
    NavigableMap<Integer, Boolean> runs = runs(space);
    runs.subMap(from, true, to, true).clear();
    if (from == 0 || at(space, from - 1) != scratch) {
      runs.put(from, scratch);
    }
    if (after != scratch) {
      runs.put(to, after);
    }
  }

  boolean covers(Object space, int from, int to) {
    if (space instanceof String name && (name.startsWith("%") || name.startsWith("?"))) {
      return true;
    }
    Integer change = runs(space).higherKey(from);
    return at(space, from) && (change == null || change >= to);
  }

  boolean covers(Reach reach) {
    boolean all = true;
    for (int i = 0; i < reach.runs().length; i += 2) {
      all &= covers(reach.space(), reach.runs()[i], reach.runs()[i + 1]);
    }
    return all;
  }

  /** Returns the runs of a memory that are not scratch. */
  int[] kept(Memory memory) {
    BitSet kept = new BitSet();
    runs(memory)
        .forEach((from, scratch) -> kept.set(from, Math.max(from, memory.size()), !scratch));
    return Reach.runs(kept);
  }
}
