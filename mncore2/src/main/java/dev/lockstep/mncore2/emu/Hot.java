package dev.lockstep.mncore2.emu;

import dev.lockstep.core.HiddenClasses;
import dev.lockstep.core.Resources;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * A set of loops over a lane function, which gets a class of its own once it has done enough work.
 *
 * <p>One loop that serves every operation would call the lane function through an interface for
 * each lane. In a private copy of the loop's class the function is a constant, so the JIT compiler
 * inlines it, folds its widths and formats, and often vectorises the result. A loop class takes
 * part by having one constructor, which takes its specification, and by preferring the value of
 * {@link HiddenClasses#constant} to the constructor's.
 */
final class Hot<L> {
  /** About a millisecond of work, which is what defining a class costs. */
  private static final int THRESHOLD_LANES = 200_000;

  private final Class<L> type;
  private final L shared;
  private final Object specification;
  private volatile @Nullable L specialised;

  /** Updates from several threads may be lost, which only delays the switch. */
  private int lanesDone;

  Hot(Class<L> type, L shared, Object specification) {
    this.type = type;
    this.shared = shared;
    this.specification = specification;
  }

  boolean isHot() {
    return specialised != null;
  }

  /** Returns the loops to run over this many lanes. */
  L loops(int lanes) {
    L loops = specialised;
    if (loops != null) {
      return loops;
    }
    lanesDone += lanes;
    return lanesDone < THRESHOLD_LANES ? shared : specialise();
  }

  private synchronized L specialise() {
    L loops = specialised;
    if (loops != null) {
      return loops;
    }
    Class<?> template = shared.getClass();
    byte[] code = Resources.bytes(template, template.getSimpleName() + ".class");
    loops =
        type.cast(
            HiddenClasses.instantiate(MethodHandles.lookup(), code, specification, specification));
    specialised = loops;
    return loops;
  }
}
