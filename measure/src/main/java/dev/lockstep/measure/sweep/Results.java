package dev.lockstep.measure.sweep;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Collectors;

/**
 * A whole sweep.
 *
 * @param name the device's, or the file's own name for it
 * @param kind the factor whose values are not to be compared with each other
 * @param bandwidth the device's in GB/s, or 0 if it is not known
 */
public record Results(String name, String unit, String kind, double bandwidth, List<Trial> trials) {
  /** Returns the trials that ran, by the value of {@link #kind}. */
  SequencedMap<Object, List<Trial>> byKind() {
    return trials.stream()
        .filter(trial -> trial.failure() == null)
        .collect(
            Collectors.groupingBy(
                trial -> trial.setting().get(kind), LinkedHashMap::new, Collectors.toList()));
  }

  /** Returns the trial with the highest median of each kind. */
  public List<Trial> best() {
    return byKind().values().stream()
        .map(trials -> Collections.max(trials, Comparator.comparingDouble(Trial::rate)))
        .toList();
  }
}
