package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.core.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a tile of work-items does, one step after another. A kernel with no barrier, and small
 * enough for one method, is a single {@link Run}. Masks and conditions are memories with an int for
 * each work-item.
 */
sealed interface Step {
  /**
   * Runs a stage over the tile.
   *
   * @param once whether all work-items would do the same, so that one is enough
   */
  record Run(int stage, boolean once) implements Step {}

  /** A barrier that only the work-items of a mask reach, which is an error unless they are all. */
  record Meet(Memory mask, Span span) implements Step {}

  /**
   * Runs steps for the work-items whose condition has a given truth, if there are any.
   *
   * @param inner where they are marked; null if the condition is the same for all
   */
  record When(
      Memory condition, int truth, @Nullable Memory outer, @Nullable Memory inner, List<Step> steps)
      implements Step {}

  /**
   * Runs steps until no work-item goes on. Between turns, each of {@code next} is copied to its
   * {@code carried}.
   */
  record Repeat(
      Memory again,
      @Nullable Memory outer,
      @Nullable Memory inner,
      List<Step> steps,
      List<Memory> carried,
      List<Memory> next)
      implements Step {}
}
