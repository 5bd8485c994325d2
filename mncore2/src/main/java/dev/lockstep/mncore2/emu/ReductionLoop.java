package dev.lockstep.mncore2.emu;

import dev.lockstep.core.HiddenClasses;
import dev.lockstep.mncore2.arith.Reducer;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loop of {@link ReductionNetwork}, which {@link Hot} copies. */
final class ReductionLoop implements ReductionNetwork.Loop {
  private static final @Nullable Reducer FIXED =
      HiddenClasses.constant(MethodHandles.lookup(), Reducer.class);

  private final Reducer given;

  ReductionLoop(Reducer given) {
    this.given = given;
  }

  @Override
  public void fold(long[] values, int groups, int run) {
    for (int group = 0; group < groups; group++) {
      for (int offset = 0; offset < run; offset++) {
        values[group * run + offset] =
            longWord(values, group * reducer().fanIn() * run + offset, run);
      }
    }
  }

  private Reducer reducer() {
    return FIXED == null ? given : FIXED;
  }

  private long longWord(long[] values, int first, int step) {
    long result = 0;
    for (int shift = 0; shift < Long.SIZE; shift += reducer().format().bits()) {
      result |= reducer().reduce(values, first, step, shift) << shift;
    }
    return result;
  }
}
