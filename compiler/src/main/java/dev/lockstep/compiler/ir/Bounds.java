package dev.lockstep.compiler.ir;

/**
 * What is known of a number of any type. A float with a finite bound is not a NaN.
 *
 * @param whole whether it has no fraction
 */
public record Bounds(double low, double high, boolean whole) {
  public static final Bounds ANY =
      new Bounds(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, false);

  public boolean isFinite() {
    return Double.isFinite(low) && Double.isFinite(high);
  }

  /** Returns the largest size that it can have. */
  public double magnitude() {
    return Math.max(Math.abs(low), Math.abs(high));
  }

  /** Returns the smallest size that it can have. */
  public double least() {
    return Math.max(0, Math.max(low, -high));
  }

  public Bounds union(Bounds other) {
    return new Bounds(Math.min(low, other.low), Math.max(high, other.high), whole && other.whole);
  }

  /** Returns what both say, or this if they contradict each other. */
  public Bounds intersection(Bounds other) {
    Bounds both =
        new Bounds(Math.max(low, other.low), Math.min(high, other.high), whole || other.whole);
    return both.low <= both.high ? both : this;
  }
}
