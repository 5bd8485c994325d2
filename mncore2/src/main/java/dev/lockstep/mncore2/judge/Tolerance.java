package dev.lockstep.mncore2.judge;

/** How far an output may be from the expected value. Meeting either bound is enough. */
public record Tolerance(double absolute, double relative) {
  /**
   * Tells whether an error is too large. An infinite one always is, unlike in the vendor's judge,
   * whose relative bound for an expected infinity is not a number and lets any value pass.
   */
  boolean isExceeded(double error, double expected) {
    double size = Math.abs(error);
    return Double.isInfinite(size) || (size > absolute && size > relative * Math.abs(expected));
  }
}
