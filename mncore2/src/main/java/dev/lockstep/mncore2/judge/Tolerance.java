package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Scalar;
import dev.lockstep.mncore2.tensor.ElementType;

/** How far an output may be from the expected value. Meeting either bound is enough. */
public record Tolerance(double absolute, double relative) {
  /** Tells whether an element is wrong: further from the expected one than both bounds. */
  boolean rejects(ElementType type, long actual, long expected) {
    if (actual == expected || type.kind() == ElementType.Kind.TEXT) {
      return actual != expected;
    }
    Scalar scalar = type.scalar();
    double error =
        Math.abs(
            scalar.isFloat()
                ? scalar.toDouble(actual) - scalar.toDouble(expected)
                : scalar.toInteger(actual).subtract(scalar.toInteger(expected)).doubleValue());
    // The vendor's relative bound for an expected infinity is not a number, and lets anything pass.
    return Double.isInfinite(error)
        || (error > absolute && error > relative * Math.abs(scalar.toDouble(expected)));
  }
}
