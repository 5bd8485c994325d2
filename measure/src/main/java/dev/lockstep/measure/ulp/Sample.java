package dev.lockstep.measure.ulp;

/**
 * One result beside the truth.
 *
 * @param error in ULP; infinite for a NaN or an infinity in the wrong place
 */
public record Sample(double x, double y, double got, double expected, double error) {
  boolean isWrongZero() {
    return got == 0 && expected == 0 && Double.compare(got, expected) != 0;
  }
}
