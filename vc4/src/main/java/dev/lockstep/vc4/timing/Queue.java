package dev.lockstep.vc4.timing;

/** A unit that serves one request at a time, in the order in which the QPUs issue them. */
final class Queue {
  private long free;

  /** Returns when it can begin a request that is made now. */
  long start(long now) {
    return Math.max(free, now);
  }

  /** Returns when it has finished one. */
  long serve(long now, long busy) {
    free = start(now) + busy;
    return free;
  }
}
