package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import dev.lockstep.targets.mncore2.chip.formula.Combine;
import dev.lockstep.targets.mncore2.chip.move.Pending;
import dev.lockstep.targets.mncore2.chip.move.Spread;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression that is computed in one layout, at every point over some digits, and perhaps
 * reduced over some of them.
 */
final class Stage {
  final Output output;
  final Value term;
  final long digits;
  final long reduced;
  final @Nullable Combine combine;
  final Span span;

  /** How far its results may be off. */
  final double tolerance;

  Stage(
      Output output,
      Value term,
      long digits,
      long reduced,
      @Nullable Combine combine,
      Span span,
      double tolerance) {
    this.output = output;
    this.term = term;
    this.digits = digits;
    this.reduced = reduced;
    this.combine = combine;
    this.span = span;
    this.tolerance = tolerance;
  }

  /** Tells whether its results are the output, and not kept for a later stage. */
  boolean isLast() {
    return this == output.stages.getLast();
  }

  long kept() {
    return digits & ~reduced;
  }

  /** Returns what is left to reduce in a layout of its results. */
  Pending pending(Spread results) {
    long left = results.digits() & reduced;
    return (combine == null || left == 0)
        ? Pending.NONE
        : new Pending(left, combine.network(term.type()), combine.isIdempotent());
  }

  /** Tells whether an expression has 64-bit values, so that a long word is one lane. */
  static boolean isWide(Value value) {
    return Dependencies.of(List.of(value)).stream()
        .anyMatch(part -> part.type().bits() == Long.SIZE);
  }
}
