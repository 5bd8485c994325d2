package dev.lockstep.compiler.schedule;

/**
 * How long a search may go on. Without a time, the same budget gives the same result on any host.
 *
 * @param tries how many placements it may try
 * @param seconds how long it may take, or infinity
 */
public record Budget(long tries, double seconds, long seed) {
  /** The tries in one unit of effort: a few hundredths of a second. */
  public static final long TRIES_PER_EFFORT = 100_000;

  public static final int DEFAULT_EFFORT = 10;

  /** No search: the best of a few list schedules. */
  public static final Budget QUICK = effort(0, 0);

  public static final Budget DEFAULT = effort(DEFAULT_EFFORT, 0);

  public static Budget effort(long effort, long seed) {
    return new Budget(effort * TRIES_PER_EFFORT, Double.POSITIVE_INFINITY, seed);
  }

  public static Budget seconds(double seconds, long seed) {
    return new Budget(Long.MAX_VALUE, seconds, seed);
  }

  /** Returns a share of this budget, for one of several searches. */
  public Budget part(double fraction) {
    return new Budget(
        tries == Long.MAX_VALUE ? tries : (long) (tries * fraction),
        Double.isInfinite(seconds) ? seconds : seconds * fraction,
        seed);
  }

  /** Tells whether it allows no search at all. */
  public boolean isQuick() {
    return tries == 0 || seconds == 0;
  }

  public Budget withSeed(long other) {
    return new Budget(tries, seconds, other);
  }

  /** Returns the share that some tries use up, from a reading of {@link System#nanoTime} on. */
  public double spent(long tried, long startNanos) {
    if (isQuick()) {
      return 1;
    }
    return Double.isInfinite(seconds)
        ? (double) tried / tries
        : (System.nanoTime() - startNanos) / 1e9 / seconds;
  }
}
