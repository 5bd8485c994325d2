package dev.lockstep.vc4.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Value.Label;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The labels of one pass. A branch needs its label only at the end, so most programs take one pass.
 * Arithmetic on a label that is still to come uses its address in the pass before, and passes are
 * repeated until no such guess was wrong.
 */
final class Labels {
  /** A label's byte offset, and its definition. */
  record Place(String name, int address, Span at) {}

  private record Use(String name, Span at, @Nullable Expansion expansion) {}

  /** A name that starts with a digit can be defined again, so its key has a serial number. */
  final Map<String, Place> places = new LinkedHashMap<>();

  private final Map<String, Integer> timesDefined = new HashMap<>();
  private final Map<String, Use> awaited = new LinkedHashMap<>();
  private final Map<String, Integer> guesses = new LinkedHashMap<>();
  private final Map<String, Place> earlier;
  private final Ledger ledger;

  Labels(Map<String, Place> earlier, Ledger ledger) {
    this.earlier = earlier;
    this.ledger = ledger;
  }

  static boolean isReusable(String name) {
    return Character.isDigit(name.charAt(0));
  }

  private static String key(String name, int serial) {
    return name.concat("#").concat(Integer.toString(serial));
  }

  void define(String name, int address, Span at) {
    if (places.size() == Programs.MAX_WORDS) {
      throw ledger.limit(at, "the program has more than " + Programs.MAX_WORDS + " labels");
    }
    String key = name;
    if (isReusable(name)) {
      int serial = timesDefined.getOrDefault(name, 0);
      timesDefined.put(name, serial + 1);
      key = key(name, serial);
    }
    Place first = places.putIfAbsent(key, new Place(name, address, at));
    if (first != null) {
      throw new InputException(
          Diagnostic.error(at, "label", "the label `" + name + "` is defined twice")
              .withNote(first.at(), "it was first defined here")
              .withFix("a label that starts with a digit, such as `:1`, can be used again"));
    }
    awaited.remove(key);
  }

  /** Refers to a label: {@code 1} is the latest of that name, and {@code 1f} the next. */
  Label refer(String written, Span at) {
    String name = written;
    String key = written;
    if (isReusable(written)) {
      boolean forward = written.endsWith("f");
      name = forward ? written.substring(0, written.length() - 1) : written;
      int count = timesDefined.getOrDefault(name, 0);
      key = key(name, forward ? count : Math.max(0, count - 1));
    }
    if (!places.containsKey(key)) {
      awaited.putIfAbsent(key, new Use(name, at, ledger.expansion));
    }
    return new Label(key, 0);
  }

  long address(Label label) {
    Place place = places.get(label.key());
    if (place != null) {
      return place.address() + label.offset();
    }
    Place before = earlier.get(label.key());
    int guess = before == null ? 0 : before.address();
    guesses.put(label.key(), guess);
    ledger.hasGuessed = true;
    return guess + label.offset();
  }

  /** Returns a label whose address was guessed wrongly, if there is one. */
  @Nullable Place wronglyGuessed() {
    for (Map.Entry<String, Integer> guess : guesses.entrySet()) {
      Place place = places.get(guess.getKey());
      if (place != null && place.address() != guess.getValue()) {
        return place;
      }
    }
    return null;
  }

  /** Returns the offsets of the labels whose names are unique. */
  Map<String, Integer> named() {
    Map<String, Integer> named = new LinkedHashMap<>();
    for (Place place : places.values()) {
      if (!isReusable(place.name())) {
        named.put(place.name(), place.address());
      }
    }
    return named;
  }

  void reportUndefined() {
    for (Use use : awaited.values()) {
      ledger.expansion = use.expansion();
      String what = timesDefined.containsKey(use.name()) ? "later label" : "label";
      ledger.error(
          Mistake.unknown(use.at(), what, use.name(), named().keySet()).diagnostics().getFirst());
      if (ledger.hasStopped()) {
        return;
      }
    }
  }
}
