package dev.lockstep.measure.ulp;

import dev.lockstep.measure.Real;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;

/**
 * The true values of a function. A function of one argument ignores the second.
 *
 * @param bound the error that OpenCL 1.2 allows, in ULP
 * @param from with {@code to}, the range of its usual arguments
 * @param quick good to a few places of a double, which judges a float, and right in special cases
 * @param exact judges a double, where the arguments and the quick value are finite and not zero
 */
public record Reference(
    String name,
    Operands operands,
    double bound,
    double from,
    double to,
    DoubleBinaryOperator quick,
    BinaryOperator<Real> exact) {
  /** What a function takes. */
  public enum Operands {
    X,
    X_Y,
    X_INT;

    public int count() {
      return this == X ? 1 : 2;
    }
  }

  /** Compares a result with the truth. */
  Sample judge(Precision precision, double x, double y, double got) {
    double expected = quick.applyAsDouble(x, y);
    double distance = Math.abs(got - expected);
    double unit = precision.ulp(expected);
    if (!Double.isFinite(distance)) {
      distance = infiniteDistance(precision, got, expected);
    } else if (precision == Precision.DOUBLE && isOrdinary(x, y, expected)) {
      Real truth = exact.apply(Real.of(x), Real.of(y));
      expected = truth.toDouble();
      boolean roundedUp = Real.of(expected).abs().value().compareTo(truth.abs().value()) > 0;
      unit = precision.ulp(roundedUp ? Math.nextAfter(expected, 0) : expected);
      return new Sample(x, y, got, expected, truth.minus(Real.of(got)).abs().over(unit).toDouble());
    }
    return new Sample(x, y, got, expected, distance / unit);
  }

  private static boolean isOrdinary(double x, double y, double result) {
    return x != 0 && y != 0 && result != 0 && Double.isFinite(x) && Double.isFinite(y);
  }

  /** An overflow that comes too early counts as the power of two after the largest number. */
  private static double infiniteDistance(Precision precision, double got, double expected) {
    if (Double.compare(got, precision.round(expected)) == 0) {
      return 0;
    }
    double largest = precision.largest();
    return (Double.isInfinite(got) && Double.isFinite(expected))
        ? Math.abs(Math.copySign(largest, got) - expected) + precision.ulp(largest)
        : Double.POSITIVE_INFINITY;
  }
}
