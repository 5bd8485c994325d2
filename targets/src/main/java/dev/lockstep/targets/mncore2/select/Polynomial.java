package dev.lockstep.targets.mncore2.select;

import dev.lockstep.compiler.ir.Type;
import dev.lockstep.mncore2.isa.Precision;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/**
 * A polynomial that stands for a smooth function on an interval.
 *
 * @param coefficients from the constant up, each a float of the type that it is evaluated in
 * @param distance a bound on how far its exact value is from the function's
 * @param rounding a bound on what Horner's rule adds to that
 */
record Polynomial(double[] coefficients, double distance, double rounding) {
  static final int MOST_DEGREE = 12;

  private static final int STRETCHES = 1 << 13;

  /**
   * A function that can be approximated.
   *
   * @param bend gives a bound on its second derivative between two numbers
   */
  record Smooth(DoubleUnaryOperator value, DoubleBinaryOperator bend) {}

  /** Interpolates at Chebyshev's nodes, which is within a small factor of the best fit. */
  static Polynomial fit(Smooth function, double low, double high, int degree, Type type) {
    double[] nodes = new double[degree + 1];
    Arrays.setAll(
        nodes, i -> (low + high + (high - low) * Math.cos(Math.PI * (i + 0.5) / (degree + 1))) / 2);
    double[] c = DoubleStream.of(nodes).map(function.value()).toArray();
    for (int order = 1; order <= degree; order++) {
      for (int i = degree; i >= order; i--) {
        c[i] = (c[i] - c[i - 1]) / (nodes[i] - nodes[i - order]);
      }
    }
    // From Newton's divided differences to powers.
    for (int node = degree - 1; node >= 0; node--) {
      for (int i = node; i < degree; i++) {
        c[i] -= nodes[node] * c[i + 1];
      }
    }
    Arrays.setAll(c, i -> type.decode(type.encode(c[i])));
    return measured(c, function, low, high, type);
  }

  /** Between two points of a grid, the second derivatives bound what the error can do. */
  private static Polynomial measured(
      double[] c, Smooth function, double low, double high, Type type) {
    double step = (high - low) / STRETCHES;
    double reach = Math.max(Math.abs(low), Math.abs(high));
    double bend = function.bend().applyAsDouble(low, high);
    double rounding = 0;
    double partial = 0;
    for (int i = c.length - 1; i >= 0; i--) {
      bend += i < 2 ? 0 : i * (i - 1.0) * Math.abs(c[i]) * Math.pow(reach, i - 2);
      partial = partial * reach + Math.abs(c[i]);
      rounding = rounding * reach + Slack.lastPlace(type, partial);
    }
    double worst = 0;
    for (int point = 0; point <= STRETCHES; point++) {
      double x = low + point * step;
      double sum = 0;
      for (int i = c.length - 1; i >= 0; i--) {
        sum = sum * x + c[i];
      }
      worst = Math.max(worst, Math.abs(sum - function.value().applyAsDouble(x)));
    }
    return new Polynomial(c, worst + bend * step * step / 8, rounding);
  }

  Term evaluate(Net net, Precision precision, Term x) {
    Term sum = net.real(precision, coefficients[coefficients.length - 1]);
    for (int i = coefficients.length - 2; i >= 0; i--) {
      sum = net.fma(precision, sum, x, net.real(precision, coefficients[i]));
    }
    return sum;
  }
}
