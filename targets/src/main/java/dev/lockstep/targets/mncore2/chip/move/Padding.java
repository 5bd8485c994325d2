package dev.lockstep.targets.mncore2.chip.move;

/**
 * Whether a transfer may bring what nothing has written to units that have no use for it, and to
 * the DRAM of groups that a tensor is not in. That is often shorter, but {@code check} cannot tell
 * it from a mistake, and the DRAM may be in use.
 *
 * @param digits if it is avoided, those that can lead outside a tensor
 */
public record Padding(boolean isAvoided, long digits) {
  public static final Padding CARRIED = new Padding(false, 0);
}
