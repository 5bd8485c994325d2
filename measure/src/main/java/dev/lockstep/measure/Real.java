package dev.lockstep.measure;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.BiFunction;

/** A number of 50 digits: enough to judge a double, even after some cancellation. */
public record Real(BigDecimal value) {
  static final MathContext DIGITS = new MathContext(50);

  public static final Real ONE = of(1);
  public static final Real PI = new Real(BigDecimalMath.pi(DIGITS));
  public static final Real LN2 = of(2).log();
  public static final Real LN10 = of(10).log();

  private static final Real ROOT_PI = PI.sqrt();

  /** Below this the series of erf is the quicker, and above it the continued fraction of erfc. */
  private static final int SERIES_LIMIT = 4;

  private static final int STIRLING_LIMIT = 1000;
  private static final int TERMS = 200;

  public static Real of(double value) {
    return new Real(new BigDecimal(value));
  }

  public double toDouble() {
    return value.doubleValue();
  }

  public Real plus(Real other) {
    return new Real(value.add(other.value, DIGITS));
  }

  public Real plus(double other) {
    return plus(of(other));
  }

  public Real minus(Real other) {
    return plus(other.negated());
  }

  public Real negated() {
    return new Real(value.negate());
  }

  public Real times(Real other) {
    return new Real(value.multiply(other.value, DIGITS));
  }

  public Real times(double other) {
    return times(of(other));
  }

  public Real over(Real other) {
    return new Real(value.divide(other.value, DIGITS));
  }

  public Real over(double other) {
    return over(of(other));
  }

  public Real power(int exponent) {
    return new Real(value.pow(exponent, DIGITS));
  }

  /** Applies a function of {@link BigDecimalMath}. */
  public Real apply(BiFunction<BigDecimal, MathContext, BigDecimal> function) {
    return new Real(function.apply(value.round(DIGITS), DIGITS));
  }

  public Real exp() {
    return apply(BigDecimalMath::exp);
  }

  public Real log() {
    return apply(BigDecimalMath::log);
  }

  public Real sqrt() {
    return apply(BigDecimal::sqrt);
  }

  public Real abs() {
    return new Real(value.abs());
  }

  /** Returns sin(pi x). */
  public Real sinPi() {
    return new Real(value.remainder(BigDecimal.TWO)).times(PI).apply(BigDecimalMath::sin);
  }

  /** Returns log |gamma x|. */
  public Real logGamma() {
    if (value.signum() < 0) {
      return PI.over(times(sinPi()).abs()).log().minus(negated().logGamma());
    }
    if (toDouble() < STIRLING_LIMIT) {
      return plus(1).apply(BigDecimalMath::gamma).over(this).log();
    }
    Real series = ONE.over(12).minus(power(-2).over(360)).plus(power(-4).over(1260));
    return stirling().plus(series.over(this));
  }

  /** Returns the leading terms of Stirling's series for log gamma. */
  public Real stirling() {
    return plus(-0.5).times(log()).minus(this).plus(PI.times(2).log().over(2));
  }

  public Real erf() {
    if (Math.abs(toDouble()) > SERIES_LIMIT) {
      return ONE.minus(erfc());
    }
    Real ratio = power(2).times(2);
    Real sum = ONE;
    for (int k = TERMS / 2; k > 0; k--) {
      sum = sum.times(ratio).over(2 * k + 1).plus(ONE);
    }
    return sum.times(this).times(2).times(bell());
  }

  public Real erfc() {
    if (Math.abs(toDouble()) <= SERIES_LIMIT) {
      return ONE.minus(erf());
    }
    if (value.signum() < 0) {
      return of(2).minus(negated().erfc());
    }
    Real fraction = this;
    for (int k = TERMS; k > 0; k--) {
      fraction = plus(of(k / 2.0).over(fraction));
    }
    return bell().over(fraction);
  }

  private Real bell() {
    return power(2).negated().exp().over(ROOT_PI);
  }
}
