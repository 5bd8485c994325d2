package dev.lockstep.targets.mncore2.select;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The decisions that only packing can settle. Selection asks for each by name, and a search tries
 * other answers to those that were asked.
 */
public final class Choices {
  private final Map<String, Integer> answers;
  private final Map<String, Integer> asked = new LinkedHashMap<>();

  /** Takes the first way in everything. */
  public Choices() {
    this(Map.of());
  }

  private Choices(Map<String, Integer> answers) {
    this.answers = answers;
  }

  /** Returns a number below {@code ways}. */
  public int pick(String question, int ways) {
    asked.merge(question, ways, Math::max);
    return Math.min(ways - 1, answers.getOrDefault(question, 0));
  }

  /** Returns true unless the search says otherwise. */
  public boolean allow(String question) {
    return pick(question, 2) == 0;
  }

  /** Returns all that differ from this in one answer. */
  public List<Choices> neighbours() {
    List<Choices> neighbours = new ArrayList<>();
    asked.forEach(
        (question, ways) -> {
          for (int way = 0; way < ways; way++) {
            Map<String, Integer> other = new TreeMap<>(answers);
            other.put(question, way);
            other.values().removeIf(answer -> answer == 0);
            if (way != answers.getOrDefault(question, 0)) {
              neighbours.add(new Choices(other));
            }
          }
        });
    return neighbours;
  }

  @Override
  public String toString() {
    return answers.toString();
  }
}
