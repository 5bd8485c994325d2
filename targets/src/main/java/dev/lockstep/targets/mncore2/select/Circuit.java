package dev.lockstep.targets.mncore2.select;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Computes a term from the terms that it is made of, as the machine would. */
final class Circuit {
  private final List<Term> terms;
  private final Map<Term, Integer> slots = new HashMap<>();
  private final int given;

  /** Takes the terms whose values will be given. Nothing below them is computed. */
  Circuit(Term result, Term... sources) {
    given = sources.length;
    terms = new ArrayList<>(List.of(sources));
    terms.forEach(source -> slots.put(source, slots.size()));
    add(result);
  }

  private void add(Term term) {
    if (!slots.containsKey(term)) {
      term.inputs.forEach(this::add);
      slots.put(term, terms.size());
      terms.add(term);
    }
  }

  long apply(long... sources) {
    long[] values = Arrays.copyOf(sources, terms.size());
    ToLongFunction<Term> below = term -> values[requireNonNull(slots.get(term))];
    for (int i = given; i < values.length; i++) {
      values[i] = terms.get(i).value(below);
    }
    return values[values.length - 1];
  }
}
