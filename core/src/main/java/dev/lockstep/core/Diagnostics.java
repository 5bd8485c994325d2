package dev.lockstep.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Collects the mistakes in one file, so that a tool can go on and report them together. */
public final class Diagnostics {
  private static final int MAX_ERRORS = 50;

  private final List<Diagnostic> errors = new ArrayList<>();

  public void add(Diagnostic error) {
    errors.add(error);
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
