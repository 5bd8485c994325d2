package dev.lockstep.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Collects the mistakes in one file, so that a tool can go on and report them together. */
public final class Diagnostics {
  private static final int MAX_ERRORS = 50;

  private final List<Diagnostic> errors = new ArrayList<>();

  private final List<Diagnostic> waived = new ArrayList<>();
  private final Set<String> waivedRules;

  public Diagnostics() {
    this(Set.of());
  }

  /** Makes a collector in which errors against the given rules count as warnings. */
  public Diagnostics(Set<String> waivedRules) {
    this.waivedRules = waivedRules;
  }

  public void add(Diagnostic error) {
    if (waivedRules.contains(error.rule())) {
      waived.add(error.asWarning());
    } else {
      errors.add(error);
    }
  }

  public List<Diagnostic> errors() {
    return List.copyOf(errors);
  }

  /** Returns the errors against waived rules, as warnings. */
  public List<Diagnostic> waived() {
    return List.copyOf(waived);
  }

  /** Tells whether there are so many errors that looking for more would help nobody. */
  public boolean isFull() {
    return errors.size() >= MAX_ERRORS;
  }

  /** Throws an {@link InputException} with the errors in line order, if there are any. */
  public void throwIfAny() {
    if (!errors.isEmpty()) {
      errors.sort(Comparator.comparingInt(error -> error.span().line()));
      throw new InputException(errors);
    }
  }
}
