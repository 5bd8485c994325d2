package dev.lockstep.targets.mncore2.effect;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Overlay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The stores that a work-item has made to one memory so far, in their order. */
final class Stores {
  private final Builder out;
  private final List<Effects.Write> made = new ArrayList<>();

  /**
   * While all stores are to elements of one row, their positions by the constant in their offsets.
   * A loop that is written out makes thousands of those, and none of them meet.
   */
  private final Map<Long, Integer> row = new HashMap<>();

  Stores(Builder out) {
    this.out = out;
  }

  List<Effects.Write> all() {
    return made;
  }

  /** Returns what a place holds where a condition is reached, given what it held at first. */
  Value after(Access place, Value reached, Value first) {
    Value value = first;
    for (Effects.Write store : near(place)) {
      if (mayMeet(store, place, reached)) {
        value =
            out.select(
                store.guard(),
                new Overlay(out).after(store.place(), store.value(), place, value),
                value);
      }
    }
    return value;
  }

  /** Joins a store with an earlier one to the same place, if none between them may meet that. */
  void add(Effects.Write store) {
    List<Effects.Write> near = near(store.place());
    for (int i = near.size() - 1; i >= 0; i--) {
      Effects.Write earlier = near.get(i);
      if (earlier.place().isSameAs(store.place())) {
        Value value = out.select(store.guard(), store.value(), earlier.value());
        Value either = out.apply(Op.OR, earlier.guard(), store.guard());
        near.set(i, new Effects.Write(value, earlier.place(), either));
        return;
      }
      if (mayMeet(earlier, store.place(), store.guard())) {
        break;
      }
    }
    if (isInRow(store.place())) {
      row.put(store.place().offset().addend(), made.size());
    }
    made.add(store);
  }

  /** Returns a view of the stores that leaves out none that may meet a place. */
  private List<Effects.Write> near(Access place) {
    if (!isInRow(place)) {
      return made;
    }
    Integer position = row.get(place.offset().addend());
    return position == null ? List.of() : made.subList(position, position + 1);
  }

  private boolean isInRow(Access place) {
    Access first = made.isEmpty() ? place : made.getFirst().place();
    return row.size() == made.size()
        && place.unit() >= place.cell().bytes()
        && place.unit() == first.unit()
        && place.cell() == first.cell()
        && place.offset().withoutAddend() == first.offset().withoutAddend();
  }

  private static boolean mayMeet(Effects.Write store, Access place, Value reached) {
    if (store.place().isApartFrom(place)) {
      return false;
    }
    Map<Value, Boolean> facts = Builder.nearFacts(reached, true);
    return Builder.nearFacts(store.guard(), true).entrySet().stream()
        .allMatch(
            fact -> fact.getValue().equals(facts.getOrDefault(fact.getKey(), fact.getValue())));
  }
}
