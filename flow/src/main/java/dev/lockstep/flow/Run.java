package dev.lockstep.flow;

import dev.lockstep.core.InputException;

/**
 * Advances a flow until it is steady or has taken enough steps, in batches short enough to show
 * progress. Where it stops does not depend on the batches.
 */
public final class Run {
  /**
   * A flow is steady once no velocity changes by more than this part of its speed in a crossing.
   */
  public static final double USUAL_TOLERANCE = 1e-5;

  /** Without a number of steps, a flow that never settles ends after this many crossings. */
  private static final int USUAL_CROSSINGS = 500;

  private static final long BATCH_NANOS = 100_000_000;

  /** Looking for divergence takes at most one part in this many of the time. */
  private static final int CHECK_SHARE = 100;

  private final Flow flow;
  private final long firstStep;
  private final long lastStep;
  private final double tolerance;
  private final long cells;
  private long batch;
  private long nanos;
  private long nextCheck;

  /**
   * Prepares a run.
   *
   * @param lastStep counted from the flow's start, as {@link Flow#steps} is
   * @param tolerance 0 for no stop at a steady state
   */
  public Run(Flow flow, long lastStep, double tolerance) {
    this.flow = flow;
    this.lastStep = lastStep;
    this.tolerance = tolerance;
    firstStep = flow.steps();
    cells = flow.setup().geometry().fluidCells();
    batch = flow.stride();
  }

  /** Returns the step at which to give up waiting for a steady state. */
  public static long usualEnd(Flow flow) {
    return flow.steps() + USUAL_CROSSINGS * flow.setup().crossing();
  }

  /** Runs a flow to its steady state, by the usual measures. */
  public static Run toSteadyState(Flow flow) {
    Run run = new Run(flow, usualEnd(flow), USUAL_TOLERANCE);
    while (!run.isOver()) {
      run.proceed(Long.MAX_VALUE);
    }
    return run;
  }

  public boolean isOver() {
    return flow.steps() >= lastStep || isSteady();
  }

  public boolean isSteady() {
    return change() < tolerance;
  }

  /** Returns the change in the last whole crossing, which is infinite before the first. */
  public double change() {
    return flow.steadiness.change;
  }

  /**
   * Takes a batch of steps, which ends at a multiple of {@code period} if it reaches one.
   *
   * @throws InputException if the flow has diverged
   */
  public void proceed(long period) {
    if (isOver()) {
      return;
    }
    long crossing = flow.setup().crossing();
    long now = flow.steps();
    long room =
        Math.min(lastStep - now, Math.min(period - now % period, crossing - now % crossing));
    long start = System.nanoTime();
    flow.advance(Math.min(batch, room));
    long stepped = System.nanoTime();
    if (stepped - start > 2 * BATCH_NANOS) {
      batch = Math.max(flow.stride(), batch / 2);
    } else if (stepped - start < BATCH_NANOS && batch <= room) {
      batch *= 2;
    }
    if (flow.steps() % crossing == 0) {
      flow.steadiness.look(flow);
    }
    if (nanos >= nextCheck || isOver()) {
      flow.check();
      nextCheck = nanos + CHECK_SHARE * (System.nanoTime() - stepped);
    }
    nanos += System.nanoTime() - start;
  }

  /** Returns the part of the work that is done, from 0 to 1, by the nearer of its two ends. */
  public double done() {
    double bySteps = (flow.steps() - firstStep) / (double) Math.max(1, lastStep - firstStep);
    double byChange = tolerance > 0 && tolerance < 1 ? Math.log(change()) / Math.log(tolerance) : 0;
    return Math.clamp(Math.max(bySteps, byChange), 0, 1);
  }

  /** Returns the time of all batches so far, warming up and checks included. */
  public double seconds() {
    return nanos * 1e-9;
  }

  /** Returns the millions of fluid cells updated in each of those seconds. */
  public double mlups() {
    return nanos == 0
        ? 0
        : 1e3 * (double) cells * (double) (flow.steps() - firstStep) / (double) nanos;
  }
}
