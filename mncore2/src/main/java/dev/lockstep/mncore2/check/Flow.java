package dev.lockstep.mncore2.check;

import org.jspecify.annotations.Nullable;

/**
 * One of the assignments that a statement is made of. They take effect one after another.
 *
 * @param result what a user would call the value, if it is worth a warning when nothing uses it
 * @param masked whether the data decides which lanes are written
 */
record Flow(Kind kind, Cells target, Cells source, @Nullable String result, boolean masked) {
  enum Kind {
    /** The target's old value is gone, in all units. */
    CLEAR,
    /** Each cell of the target may get something from the matching cell of the source. */
    COPY,
    /** Each may get something from all of them. */
    MIX
  }

  static Flow clear(Cells target) {
    return new Flow(Kind.CLEAR, target, Wires.OUTSIDE, null, false);
  }

  /** Makes a copy, or a mix if the two cannot be matched cell by cell. */
  static Flow copy(Cells target, Cells source, @Nullable String result) {
    boolean matched = target.exact() && source.exact() && target.length() == source.length();
    return new Flow(matched ? Kind.COPY : Kind.MIX, target, source, result, false);
  }

  Flow underMask() {
    return new Flow(kind, target, source, result, true);
  }

  static Flow mix(Cells target, Cells source, @Nullable String result) {
    return new Flow(Kind.MIX, target, source, result, false);
  }
}
