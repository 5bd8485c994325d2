package dev.lockstep.mncore2.check;

import dev.lockstep.mncore2.isa.Chip;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The least distance from a write to a later read of the same memory.
 *
 * @param cycles the distance
 * @param byCycle whether it is measured between the two cycles, and not between their steps
 * @param sameAddress whether it applies only where they overlap, or the memory's port is busy
 */
public record HazardRule(
    Route write, Route read, int cycles, boolean byCycle, boolean sameAddress) {
  public static final List<HazardRule> ALL =
      List.of(
          port(Route.LOCAL_WRITE, Route.LOCAL_READ, 3),
          race(Route.REGISTER_WRITE, Route.REGISTER_READ, 7),
          port(Route.L1_WRITE_FROM_PES, Route.L1_READ_TO_PES, 3),
          race(Route.L1_WRITE_FROM_PES, Route.L1_READ_UPWARDS, 11),
          race(Route.L1_WRITE_FROM_L2, Route.L1_READ_TO_PES, 7),
          port(Route.L1_WRITE_FROM_L2, Route.L1_READ_UPWARDS, 3),
          race(Route.L1_WRITE_BY_MULTICAST, Route.L1_READ_TO_PES, 11),
          port(Route.L1_WRITE_BY_MULTICAST, Route.L1_READ_UPWARDS, 4),
          port(Route.L2_WRITE_FROM_L1, Route.L2_READ_TO_L1, 4),
          new HazardRule(
              Route.L2_WRITE_FROM_L1, Route.L2_READ_BY_MV, 2 * Chip.CYCLES, false, true));

  /** No rule reaches further back than this many steps. */
  static final int REACH = 3;

  private static final int ROUTES = Route.values().length;
  private static final @Nullable HazardRule[] BY_ROUTES = new HazardRule[ROUTES * ROUTES];

  static {
    for (HazardRule rule : ALL) {
      BY_ROUTES[rule.write.ordinal() * ROUTES + rule.read.ordinal()] = rule;
    }
  }

  public static @Nullable HazardRule between(Route write, Route read) {
    return BY_ROUTES[write.ordinal() * ROUTES + read.ordinal()];
  }

  /** Returns the fewest steps from a write to a read, or 0 if no rule keeps them apart. */
  public static int steps(Touch write, Touch read) {
    Hazard hazard = Hazard.between(write, read, 0);
    return hazard == null ? 0 : hazard.nops();
  }

  private static HazardRule port(Route write, Route read, int steps) {
    return new HazardRule(write, read, steps * Chip.CYCLES, false, false);
  }

  private static HazardRule race(Route write, Route read, int cycles) {
    return new HazardRule(write, read, cycles, true, true);
  }
}
