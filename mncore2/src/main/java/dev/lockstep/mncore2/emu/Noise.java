package dev.lockstep.mncore2.emu;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Repeatable random bits that stand for what earlier programs left in a memory. */
record Noise(long seed) implements Background {
  static @Nullable Noise derive(@Nullable Noise parent, int child) {
    return parent == null ? null : new Noise(parent.at(child));
  }

  @Override
  public long at(int index) {
    return new SplittableRandom(seed + index).nextLong();
  }
}
