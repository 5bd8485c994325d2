package dev.lockstep.measure.ulp;

import org.apache.commons.numbers.gamma.Gamma;
import org.apache.commons.numbers.gamma.LogGamma;

/** The functions that Java lacks, or gives other special cases than OpenCL does, in double. */
final class Doubles {
  /** From here on, 1 is nothing beside a square. */
  private static final double LARGE = 0x1p30;

  private Doubles() {}

  static double pow(double x, double y) {
    return (x == 1 || (x == -1 && Double.isInfinite(y))) ? 1 : Math.pow(x, y);
  }

  static double powr(double x, double y) {
    return Double.isNaN(y * Math.log(x)) ? Double.NaN : Math.pow(Math.abs(x), y);
  }

  static double rootn(double x, double n) {
    boolean odd = n % 2 != 0;
    double root = Math.pow(Math.abs(x), 1 / n);
    return (n == 0 || (x < 0 && !odd)) ? Double.NaN : odd ? Math.copySign(root, x) : root;
  }

  static double sinPi(double x) {
    double whole = Math.rint(x);
    return x - whole == 0 ? Math.copySign(0, x) : Math.sin(Math.PI * (x - whole)) * parity(whole);
  }

  static double cosPi(double x) {
    double whole = Math.rint(x);
    return Math.sin(Math.PI * (0.5 - Math.abs(x - whole))) * parity(whole) + 0;
  }

  private static int parity(double whole) {
    return Math.rint(whole / 2) == whole / 2 ? 1 : -1;
  }

  static double asinh(double x) {
    double size = Math.abs(x);
    return Math.copySign(
        size > LARGE
            ? Math.log(size) + Math.log(2)
            : Math.log1p(size + x * x / (1 + Math.sqrt(1 + x * x))),
        x);
  }

  static double acosh(double x) {
    return x < 1 ? Double.NaN : x > LARGE ? asinh(x) : asinh(Math.sqrt((x - 1) * (x + 1)));
  }

  static double gamma(double x) {
    return x == 0 ? 1 / x : x == Double.POSITIVE_INFINITY ? x : Gamma.value(x);
  }

  static double logGamma(double x) {
    if ((x <= 0 && x == Math.rint(x)) || Double.isInfinite(x)) {
      return Double.POSITIVE_INFINITY;
    }
    return x < 0
        ? Math.log(Math.PI) - Math.log(Math.abs(sinPi(x))) - logGamma(1 - x)
        : LogGamma.value(x);
  }
}
