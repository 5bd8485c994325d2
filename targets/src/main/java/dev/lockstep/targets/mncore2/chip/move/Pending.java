package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.mncore2.isa.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * The digits of a tensor that are still to be reduced away.
 *
 * @param network how the reduction networks do it, or null if they cannot
 * @param idempotent whether taking a term twice does no harm
 */
public record Pending(long digits, @Nullable Reduction network, boolean idempotent) {
  public static final Pending NONE = new Pending(0, null, true);
}
