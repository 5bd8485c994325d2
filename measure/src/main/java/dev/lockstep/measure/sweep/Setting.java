package dev.lockstep.measure.sweep;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.InputException;
import dev.lockstep.flow.Figures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Collectors;

/**
 * A value for each factor of a sweep.
 *
 * @param values each a Long, a Boolean, a String, or a list of Longs for a shape
 */
public record Setting(SequencedMap<String, Object> values) {
  /** The most settings in a sweep. */
  public static final int MOST = 10_000;

  /**
   * Returns every combination, with the last factor changing fastest.
   *
   * @throws InputException if there are too many
   */
  static List<Setting> combinations(SequencedMap<String, List<?>> factors) {
    double count = factors.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
    if (count > MOST) {
      throw Sweep.error(
          "limit", Figures.brief(count) + " combinations are more than the limit of " + MOST);
    }
    List<Setting> settings = List.of(new Setting(new LinkedHashMap<>()));
    for (Map.Entry<String, List<?>> factor : factors.entrySet()) {
      settings =
          settings.stream()
              .flatMap(
                  setting ->
                      factor.getValue().stream().map(value -> setting.with(factor.getKey(), value)))
              .toList();
    }
    return settings;
  }

  Setting with(String factor, Object value) {
    SequencedMap<String, Object> more = new LinkedHashMap<>(values);
    more.put(factor, value);
    return new Setting(more);
  }

  Object get(String factor) {
    return requireNonNull(values.get(factor));
  }

  /** Writes a value as the command line takes it. */
  static String text(Object value) {
    return switch (value) {
      case Boolean truth -> truth ? "on" : "off";
      case List<?> shape -> shape.stream().map(Object::toString).collect(Collectors.joining("x"));
      default -> value.toString();
    };
  }

  @Override
  public String toString() {
    return values.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + text(entry.getValue()))
        .collect(Collectors.joining(" "));
  }
}
