package dev.lockstep.compiler.schedule;

/** When each operation is issued, and as which of its alternatives. */
public final class Schedule {
  /** The alternative of a helper that is left out. */
  public static final int SKIPPED = -1;

  private final int[] times;
  private final int[] alternatives;
  private final int length;

  public Schedule(int[] times, int[] alternatives, int length) {
    this.times = times.clone();
    this.alternatives = alternatives.clone();
    this.length = length;
  }

  public int time(int operation) {
    return times[operation];
  }

  public int alternative(int operation) {
    return alternatives[operation];
  }

  /** Returns the time at which the last operation's duration is over. */
  public int length() {
    return length;
  }
}
