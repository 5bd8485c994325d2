package dev.lockstep.measure.ulp;

import static dev.lockstep.measure.Real.LN10;
import static dev.lockstep.measure.Real.LN2;
import static dev.lockstep.measure.Real.ONE;
import static dev.lockstep.measure.Real.PI;
import static dev.lockstep.measure.ulp.Reference.Operands.X;
import static dev.lockstep.measure.ulp.Reference.Operands.X_INT;
import static dev.lockstep.measure.ulp.Reference.Operands.X_Y;

import ch.obermuhlner.math.big.BigDecimalMath;
import dev.lockstep.measure.Real;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.commons.numbers.gamma.Erf;
import org.apache.commons.numbers.gamma.Erfc;

/** The functions whose error can be measured. None of their values comes from the library. */
public final class References {
  private static final double UNBOUNDED = Double.POSITIVE_INFINITY;
  private static final double FAR = 50;

  /** Digits enough to reduce the largest double to an angle. */
  private static final MathContext LONG = new MathContext(400);

  private static final BigDecimal LONG_PI = BigDecimalMath.pi(LONG);

  public static final List<Reference> ALL =
      List.of(
          unary("exp2", 3, -100, 100, x -> Math.pow(2, x), x -> x.times(LN2).exp()),
          unary("exp", 3, -80, 80, Math::exp, Real::exp),
          unary("exp10", 3, -35, 35, x -> Math.pow(10, x), x -> x.times(LN10).exp()),
          unary("expm1", 3, -10, 10, Math::expm1, linear(x -> within(710, x).exp().plus(-1))),
          unary("log2", 3, 0, 100, x -> Math.log(x) / Math.log(2), x -> x.log().over(LN2)),
          unary("log", 3, 0, 100, Math::log, Real::log),
          unary("log10", 3, 0, 100, Math::log10, x -> x.log().over(LN10)),
          unary("log1p", 2, -1, 10, Math::log1p, linear(x -> x.plus(1).log())),
          new Reference("pow", X_Y, 16, 0, 20, Doubles::pow, References::pow),
          new Reference("powr", X_Y, 16, 0, 20, Doubles::powr, References::pow),
          new Reference("pown", X_INT, 16, -20, 20, Doubles::pow, References::pow),
          new Reference("rootn", X_INT, 16, -20, 20, Doubles::rootn, References::rootn),
          unary("sin", 4, -10, 10, Math::sin, x -> halfTurns(x).sinPi()),
          unary("cos", 4, -10, 10, Math::cos, x -> cosPi(halfTurns(x))),
          unary("tan", 5, -10, 10, Math::tan, x -> tanPi(halfTurns(x))),
          unary("sinpi", 4, -10, 10, Doubles::sinPi, Real::sinPi),
          unary("cospi", 4, -10, 10, Doubles::cosPi, References::cosPi),
          unary("tanpi", 6, -10, 10, x -> Doubles.sinPi(x) / Doubles.cosPi(x), References::tanPi),
          unary("asin", 4, -1, 1, Math::asin, linear(big(BigDecimalMath::asin))),
          unary("acos", 4, -1, 1, Math::acos, big(BigDecimalMath::acos)),
          unary("atan", 5, -10, 10, Math::atan, x -> atan2(x, ONE)),
          new Reference("atan2", X_Y, 6, -10, 10, Math::atan2, References::atan2),
          unary(
              "asinpi",
              5,
              -1,
              1,
              x -> Math.asin(x) / Math.PI,
              x -> linear(big(BigDecimalMath::asin)).apply(x).over(PI)),
          unary(
              "acospi",
              5,
              -1,
              1,
              x -> Math.acos(x) / Math.PI,
              x -> x.apply(BigDecimalMath::acos).over(PI)),
          unary("atanpi", 5, -10, 10, x -> Math.atan(x) / Math.PI, x -> atan2(x, ONE).over(PI)),
          new Reference(
              "atan2pi",
              X_Y,
              6,
              -10,
              10,
              (y, x) -> Math.atan2(y, x) / Math.PI,
              (y, x) -> atan2(y, x).over(PI)),
          unary(
              "sinh",
              4,
              -10,
              10,
              Math::sinh,
              linear(x -> x.exp().minus(ONE.over(x.exp())).over(2))),
          unary("cosh", 4, -10, 10, Math::cosh, x -> x.exp().plus(ONE.over(x.exp())).over(2)),
          unary("tanh", 5, -10, 10, Math::tanh, linear(References::tanh)),
          unary("asinh", 4, -10, 10, Doubles::asinh, linear(References::asinh)),
          unary("acosh", 4, 1, 20, Doubles::acosh, big(BigDecimalMath::acosh)),
          unary(
              "atanh",
              5,
              -1,
              1,
              x -> (Math.log1p(x) - Math.log1p(-x)) / 2,
              linear(big(BigDecimalMath::atanh))),
          unary("erf", 16, -4, 4, Erf::value, x -> within(FAR, x).erf()),
          unary("erfc", 16, -4, 9, Erfc::value, x -> within(FAR, x).erfc()),
          unary("tgamma", 16, -10, 30, Doubles::gamma, References::gamma),
          unary("lgamma", UNBOUNDED, 0, 30, Doubles::logGamma, Real::logGamma),
          unary("cbrt", 2, -100, 100, Math::cbrt, x -> rootn(x, Real.of(3))),
          new Reference(
              "hypot",
              X_Y,
              4,
              -100,
              100,
              Math::hypot,
              (x, y) -> x.power(2).plus(y.power(2)).sqrt()),
          unary("sqrt", 3, 0, 100, Math::sqrt, Real::sqrt),
          unary("rsqrt", 2, 0, 100, x -> 1 / Math.sqrt(x), x -> ONE.over(x.sqrt())),
          unary("recip", 2.5, -100, 100, x -> 1 / x, ONE::over),
          new Reference("divide", X_Y, 2.5, -100, 100, (x, y) -> x / y, Real::over),
          new Reference(
              "fmod",
              X_Y,
              0,
              -100,
              100,
              (x, y) -> x % y,
              (x, y) -> Real.of(x.toDouble() % y.toDouble())),
          new Reference(
              "remainder",
              X_Y,
              0,
              -100,
              100,
              Math::IEEEremainder,
              (x, y) -> Real.of(Math.IEEEremainder(x.toDouble(), y.toDouble()))));

  private References() {}

  /** A {@code native_} or {@code half_} function has the true values of the plain one. */
  public static Optional<Reference> of(String function) {
    String plain = function.replaceFirst("^(native|half)_", "");
    return ALL.stream().filter(reference -> reference.name().equals(plain)).findFirst();
  }

  private static Reference unary(
      String name,
      double bound,
      double from,
      double to,
      DoubleUnaryOperator quick,
      UnaryOperator<Real> exact) {
    return new Reference(
        name, X, bound, from, to, (x, _) -> quick.applyAsDouble(x), (x, _) -> exact.apply(x));
  }

  private static UnaryOperator<Real> big(BiFunction<BigDecimal, MathContext, BigDecimal> function) {
    return x -> x.apply(function);
  }

  /** For a function with slope 1 at zero, whose formula would lose all digits of a tiny number. */
  private static UnaryOperator<Real> linear(UnaryOperator<Real> function) {
    return x -> Math.abs(x.toDouble()) < 1e-22 ? x : function.apply(x);
  }

  private static Real within(double limit, Real x) {
    return Real.of(Math.clamp(x.toDouble(), -limit, limit));
  }

  private static Real halfTurns(Real angle) {
    return new Real(angle.value().divide(LONG_PI, LONG));
  }

  private static Real cosPi(Real x) {
    return new Real(x.value().add(BigDecimal.valueOf(0.5))).sinPi();
  }

  private static Real tanPi(Real x) {
    return x.sinPi().over(cosPi(x));
  }

  private static Real atan2(Real y, Real x) {
    int side = y.value().signum();
    if (y.abs().value().compareTo(x.abs().value()) > 0) {
      return PI.times(side / 2.0).minus(atan2(x.times(side), y.abs()));
    }
    Real angle = linear(big(BigDecimalMath::atan)).apply(y.over(x));
    return x.value().signum() < 0 ? angle.plus(PI.times(side)) : angle;
  }

  private static Real tanh(Real x) {
    Real square = within(FAR, x).times(2).exp();
    return square.plus(-1).over(square.plus(1));
  }

  private static Real asinh(Real x) {
    return x.abs().apply(BigDecimalMath::asinh).times(x.value().signum());
  }

  private static Real pow(Real x, Real y) {
    return x.abs().log().times(y).exp().times(Math.pow(x.value().signum(), y.toDouble()));
  }

  private static Real rootn(Real x, Real n) {
    return x.abs().log().over(n).exp().times(x.value().signum());
  }

  private static Real gamma(Real x) {
    return x.logGamma().exp().times(x.value().signum() > 0 ? 1 : x.sinPi().value().signum());
  }
}
