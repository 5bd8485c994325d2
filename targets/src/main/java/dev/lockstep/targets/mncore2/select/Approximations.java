package dev.lockstep.targets.mncore2.select;

import static dev.lockstep.targets.mncore2.select.Net.minus;
import static dev.lockstep.targets.mncore2.select.Net.plus;
import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Bounds;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Precision;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Replaces calls of the math library, which serves every argument to the last place, by the
 * polynomial of least degree that meets a tolerance on the argument's stated range.
 */
final class Approximations {
  private static final double LN2 = Math.log(2);

  private static final Map<String, Polynomial.Smooth> SMOOTH =
      Map.of(
          "exp", new Polynomial.Smooth(Math::exp, (_, high) -> Math.exp(high)),
          "exp2", new Polynomial.Smooth(x -> Math.pow(2, x), (_, high) -> Math.pow(2, high)),
          "log", new Polynomial.Smooth(Math::log, (low, _) -> 1 / (low * low)),
          "log2", new Polynomial.Smooth(x -> Math.log(x) / LN2, (low, _) -> 2 / (low * low)),
          "sin", new Polynomial.Smooth(Math::sin, (_, _) -> 1),
          "cos", new Polynomial.Smooth(Math::cos, (_, _) -> 1),
          "tanh", new Polynomial.Smooth(Math::tanh, (_, _) -> 1));

  /** The instructions that an exponential needs beside its polynomial. */
  private static final int REDUCTION = 4;

  /** The powers of two that a float has, with some to spare. */
  private static final int MOST_POWER = 120;

  private final Translation in;
  private final Net net;

  Approximations(Translation in) {
    this.in = in;
    net = in.net;
  }

  static boolean covers(Value value) {
    return value.call() != null && SMOOTH.containsKey(value.call().function());
  }

  /** Returns null if the library's code must stay. */
  @Nullable Term of(Value value, Value.Call call) {
    Bounds range = in.known.of(call.argument());
    if (!covers(value) || !in.slack.isTolerated(value) || !Double.isFinite(range.high())) {
      return null;
    }
    Polynomial.Smooth function = requireNonNull(SMOOTH.get(call.function()));
    boolean isExponential = call.function().startsWith("exp") && value.type() == Type.F32;
    double twos = call.function().equals("exp") ? 1 / LN2 : 1;
    Polynomial reduced = isExponential ? reduced(value, function, twos, range) : null;
    int most =
        reduced == null ? Polynomial.MOST_DEGREE : reduced.coefficients().length + REDUCTION - 1;
    for (int degree = 1;
        degree <= Math.min(most, Polynomial.MOST_DEGREE) && range.isFinite();
        degree++) {
      Polynomial direct = Polynomial.fit(function, range.low(), range.high(), degree, value.type());
      if (direct.distance() + direct.rounding() < in.slack.allowance(value)) {
        return direct.evaluate(net, Translation.precision(value), in.term(call.argument()));
      }
    }
    return reduced == null ? null : exponential(in.term(call.argument()), reduced, twos, range);
  }

  /**
   * Returns the polynomial for what is left of an argument without its whole powers of two. Where
   * the tolerance is too tight for a proof, it is as near as the library's: a quarter of a place.
   */
  private @Nullable Polynomial reduced(
      Value value, Polynomial.Smooth function, double twos, Bounds range) {
    double scale = Math.pow(2, Math.rint(range.high() * twos));
    double allowance = in.slack.allowance(value);
    if (range.high() * twos > MOST_POWER
        || (range.low() * twos < -MOST_POWER
            && !in.slack.spend(value, Math.scalb(1.0, -MOST_POWER)))) {
      return null;
    }
    // The multiple that is taken away is rounded, and so is the logarithm of 2.
    double half = (0.5 + 0x1p-12) / twos;
    double reduction = twos == 1 ? 0 : 0x1p-24 * Math.max(1, range.high() / 8);
    for (int degree = 1; degree <= Polynomial.MOST_DEGREE; degree++) {
      Polynomial fit = Polynomial.fit(function, -half, half, degree, Type.F32);
      if ((fit.distance() + fit.rounding() + reduction) * scale < allowance
          || (fit.distance() < 0x1p-25 && (twos == 1 || range.high() <= 8))) {
        return fit;
      }
    }
    return null;
  }

  private Term exponential(Term argument, Polynomial fit, double twos, Bounds range) {
    Precision single = Precision.SINGLE;
    Term x =
        range.low() * twos < -MOST_POWER
            ? net.alu(AluOp.FLOAT_MAX, single, argument, net.real(single, -MOST_POWER / twos))
            : argument;
    // The sum's low bits are the power, and the rest of the carrier is shifted out.
    Term carrier = net.real(single, 0x1.8p23);
    Term rounded =
        twos == 1
            ? net.sum(single, plus(x), plus(carrier))
            : net.fma(single, x, net.real(single, twos), carrier);
    Term power = net.difference(single, rounded, carrier);
    Term rest =
        twos == 1
            ? net.difference(single, x, power)
            : net.fma(single, minus(power), plus(net.real(single, LN2)), plus(x));
    Term exponent = net.shiftLeft(single, rounded, FloatFormat.SINGLE.mantissaBits());
    return net.alu(AluOp.ADD, single, fit.evaluate(net, single, rest), exponent);
  }
}
