package dev.lockstep.flow;

import org.jspecify.annotations.Nullable;

/**
 * Choices that change a flow's speed and not its meaning.
 *
 * @param group the shape of a work-group, which target cpu has no use for; null lets the flow
 *     choose
 * @param sharesTerms whether the kernel's formulas have their common subexpressions eliminated,
 *     which changes the rounding
 * @param padding whether rows start a multiple of 128 bytes apart
 * @param blocks whether target cpu takes several steps in a pass over memory
 */
public record Tuning(@Nullable Size group, boolean sharesTerms, Padding padding, boolean blocks) {
  public static final Tuning BEST = new Tuning(null, true, Padding.WHERE_CHEAP, true);

  /** When rows are padded. */
  public enum Padding {
    NEVER,
    /** Where that adds at most 4% to the memory. */
    WHERE_CHEAP,
    ALWAYS
  }
}
