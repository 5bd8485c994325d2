package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.Reducer;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loop of {@link ReductionNetwork}, which {@link Hot} copies. */
final class ReductionLoop implements ReductionNetwork.Loop {
  private static final @Nullable Reducer FIXED =
      Hot.specification(MethodHandles.lookup(), Reducer.class);

  private final Reducer given;

  ReductionLoop(Reducer given) {
    this.given = given;
  }

  @Override
  public void fold(long[] values, int groups, int fanIn, int run) {
    Reducer reducer = FIXED == null ? given : FIXED;
    long[] inputs = new long[fanIn];
    for (int group = 0; group < groups; group++) {
      for (int offset = 0; offset < run; offset++) {
        for (int i = 0; i < fanIn; i++) {
          inputs[i] = values[(group * fanIn + i) * run + offset];
        }
        long result = 0;
        for (int shift = 0; shift < Long.SIZE; shift += reducer.format().bits()) {
          result |= reducer.reduce(inputs, fanIn, shift) << shift;
        }
        values[group * run + offset] = result;
      }
    }
  }
}
