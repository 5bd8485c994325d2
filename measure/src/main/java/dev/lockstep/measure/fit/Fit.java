package dev.lockstep.measure.fit;

import static dev.lockstep.measure.Real.LN10;
import static dev.lockstep.measure.Real.LN2;
import static dev.lockstep.measure.Real.ONE;

import ch.obermuhlner.math.big.BigDecimalMath;
import dev.lockstep.measure.Real;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * A polynomial P that the math library needs.
 *
 * @param meaning how P gives the function
 * @param weight what turns an error of P into the relative error of the function
 */
record Fit(
    String name,
    String meaning,
    Span single,
    Span wide,
    UnaryOperator<Real> function,
    DoubleUnaryOperator weight) {
  /** The degree and the interval in one precision. */
  record Span(int degree, double from, double to) {}

  /** Intervals are a little wider than the ideal reductions give, since those round. */
  private static final double HALF_LN2 = 0.3467;

  private static final double EIGHTH_TURN = 0.792;

  static final List<Fit> ALL =
      List.of(
          around("exp2", "2^x = 1 + x P(x)", 5, 10, 0.5)
              .of(x -> tail(x.times(LN2).exp(), x, 1), x -> x / StrictMath.pow(2, x)),
          around("exp", "e^x = 1 + x + x^2 P(x)", 4, 9, HALF_LN2)
              .of(x -> tail(x.exp(), x, 1, 1), x -> x * x / StrictMath.exp(x)),
          around("exp10", "10^x = 1 + 2.25 x + x P(x)", 5, 11, 0.1506)
              .of(x -> tail(x.times(LN10).exp(), x, 1).plus(-2.25), x -> x / StrictMath.pow(10, x)),
          around("expm1", "e^x - 1 = x + x^2 / 2 + x^3 P(x)", 4, 9, HALF_LN2)
              .of(x -> tail(x.exp(), x, 1, 1, 0.5), x -> x * x),
          squared("sinh", "sinh x = x + x^3 P(x^2)", 2, 4, HALF_LN2)
              .of(odd(x -> x.apply(BigDecimalMath::sinh)), z -> z),
          squared("cosh", "cosh x = 1 + x^2 P(x^2)", 2, 5, HALF_LN2)
              .of(z -> tail(z.sqrt().apply(BigDecimalMath::cosh), z, 1), z -> z),
          squared("log", "log((2 + x) / (2 - x)) = x + x^3 / 12 + x^5 P(x^2)", 2, 6, 0.3432)
              .of(Fit::logTail, z -> z * z),
          squared("sin", "sin x = x + x^3 P(x^2)", 3, 6, EIGHTH_TURN)
              .of(odd(x -> x.apply(BigDecimalMath::sin)), z -> z),
          squared("cos", "cos x = 1 - x^2 / 2 + x^4 P(x^2)", 2, 5, EIGHTH_TURN)
              .of(z -> tail(z.sqrt().apply(BigDecimalMath::cos), z, 1, -0.5), z -> z * z),
          squared("asin", "asin x = x + x^3 P(x^2)", 5, 12, 0.5)
              .of(odd(x -> x.apply(BigDecimalMath::asin)), z -> z),
          squared("atan", "atan x = x + x^3 P(x^2)", 5, 12, 0.5)
              .of(odd(x -> x.apply(BigDecimalMath::atan)), z -> z),
          new Shape(
                  "cbrt",
                  "cbrt(1 + x) = P(x)",
                  new Span(4, -0.293, 0.415),
                  new Span(10, -0.293, 0.415))
              .of(x -> x.plus(1).log().over(3).exp(), _ -> 1),
          squared("erf", "erf x = x + x P(x^2)", 6, 12, 1)
              .of(z -> z.sqrt().erf().over(z.sqrt()).plus(-1), _ -> 1),
          new Shape("erf_far", "erf(1 + x) = 1 - 2^P(x) / 8", new Span(7, 0, 3), new Span(18, 0, 5))
              .of(x -> x.plus(1).erfc().log().over(LN2).plus(3), Fit::erfFarWeight),
          new Shape(
                  "erfc",
                  "erfc x = e^(-x^2) (1 + v P(v - 1/2)) / (1 + 2 x), v = x / (x + 2)",
                  new Span(10, -0.5, 0.34),
                  new Span(24, -0.5, 0.434))
              .of(Fit::erfcFactor, x -> x + 0.5),
          squared(
                  "stirling",
                  "lgamma y = (y - 1/2) log y - y + log(2 pi) / 2 + P(y^-2) / y",
                  2,
                  6,
                  0.125)
              .of(Fit::stirlingTail, StrictMath::sqrt),
          around("lgamma1", "lgamma(1 + x) = -x / 2 + x P(x)", 8, 17, 0.1875)
              .of(x -> x.plus(1).logGamma().over(x).plus(0.5), _ -> 2),
          around("lgamma2", "lgamma(2 + x) = x / 2 + x P(x)", 6, 14, 0.1875)
              .of(x -> x.plus(2).logGamma().over(x).plus(-0.5), _ -> 2));

  private record Shape(String name, String meaning, Span single, Span wide) {
    Fit of(UnaryOperator<Real> function, DoubleUnaryOperator weight) {
      return new Fit(name, meaning, single, wide, function, weight);
    }
  }

  private static Shape around(String name, String meaning, int single, int wide, double reach) {
    return new Shape(name, meaning, new Span(single, -reach, reach), new Span(wide, -reach, reach));
  }

  private static Shape squared(String name, String meaning, int single, int wide, double reach) {
    double to = reach * reach;
    return new Shape(name, meaning, new Span(single, 0, to), new Span(wide, 0, to));
  }

  /** Takes the first terms of a power series off its value, and divides the rest by its power. */
  private static Real tail(Real value, Real x, double... terms) {
    Real rest = value;
    for (double term : terms) {
      rest = rest.plus(-term).over(x);
    }
    return rest;
  }

  private static UnaryOperator<Real> odd(UnaryOperator<Real> function) {
    return z -> tail(function.apply(z.sqrt()).over(z.sqrt()), z, 1);
  }

  private static Real logTail(Real z) {
    Real cubic = odd(x -> x.plus(2).over(x.negated().plus(2)).log()).apply(z);
    return cubic.minus(ONE.over(12)).over(z);
  }

  private static double erfFarWeight(double x) {
    return Real.of(x + 1).erfc().times(LN2).toDouble();
  }

  private static Real erfcFactor(Real centred) {
    Real v = centred.plus(0.5);
    Real x = v.times(2).over(ONE.minus(v));
    return tail(x.erfc().times(x.power(2).exp()).times(x.times(2).plus(1)), v, 1);
  }

  private static Real stirlingTail(Real z) {
    Real y = ONE.over(z.sqrt());
    return y.logGamma().minus(y.stirling()).times(y);
  }
}
