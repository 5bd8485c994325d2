package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** For each run of cells in one space, the writes that it may hold and the reads since the last. */
final class Contents {
  /** Older writes are reached through newer ones, which keeps long chains linear. */
  static final int REMEMBERED = 4;

  /** A list that runs share when they are split. */
  record Readers(Use use, @Nullable Readers rest) {}

  /**
   * The state of a run.
   *
   * @param initial whether it may still hold what it held before the code
   */
  record Run(List<Use> writers, boolean initial, @Nullable Readers readers) {}

  private final TreeMap<Integer, Run> runs =
      new TreeMap<>(Map.of(0, new Run(List.of(), true, null)));

  /** Records a read or a write, and shows each run that it reaches as it was before. */
  void apply(Use use, Consumer<Run> before) {
    int[] bounds = use.reach.runs();
    for (int i = 0; i < bounds.length; i += 2) {
      split(bounds[i]);
      split(bounds[i + 1]);
      NavigableMap<Integer, Run> reached = runs.subMap(bounds[i], true, bounds[i + 1], false);
      reached.values().forEach(before);
      if (!use.reach.writes()) {
        reached.replaceAll(
            (_, run) -> new Run(run.writers(), run.initial(), new Readers(use, run.readers())));
      } else if (use.reach.replaces()) {
        reached.clear();
        runs.put(bounds[i], new Run(List.of(use), false, null));
      } else {
        reached.replaceAll((_, run) -> new Run(with(run.writers(), use), run.initial(), null));
      }
    }
  }

  private static List<Use> with(List<Use> writers, Use write) {
    List<Use> more =
        new ArrayList<>(writers.subList(writers.size() < REMEMBERED ? 0 : 1, writers.size()));
    more.add(write);
    return more;
  }

  private void split(int cell) {
    runs.putIfAbsent(cell, requireNonNull(runs.floorEntry(cell)).getValue());
  }

  /** Marks the writes that may be left in cells that are wanted at the end. */
  void markSurvivors(Object space, Scratch scratch) {
    runs.forEach(
        (from, run) -> {
          if (!run.writers().isEmpty()
              && !scratch.covers(space, from, requireNonNull(runs.higherKey(from)))) {
            run.writers().forEach(write -> write.live = true);
          }
        });
  }
}
