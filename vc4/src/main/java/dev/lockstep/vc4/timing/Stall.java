package dev.lockstep.vc4.timing;

import java.util.List;
import java.util.Locale;

/** What a QPU can lose cycles to. */
public enum Stall {
  FETCH,
  UNIFORM,
  TMU,
  VPM,
  DMA,
  SEMAPHORE,
  MUTEX;

  public static final List<Stall> ALL = List.of(values());

  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }
}
