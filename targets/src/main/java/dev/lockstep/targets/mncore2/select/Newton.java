package dev.lockstep.targets.mncore2.select;

import static dev.lockstep.targets.mncore2.select.Net.minus;
import static dev.lockstep.targets.mncore2.select.Net.plus;

import dev.lockstep.compiler.ir.Type;
import dev.lockstep.mncore2.arith.AluLanes;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.arith.LaneOp;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Precision;

/** Quotients and square roots, by Newton's method from the ALU's estimate of a reciprocal root. */
final class Newton {
  /** The most that {@code rsqrt} is off, relatively. */
  static final double ESTIMATE_ERROR = estimateError();

  private final Net net;
  private final Precision precision;
  private final FloatFormat format;

  Newton(Net net, Precision precision) {
    this.net = net;
    this.precision = precision;
    format = FloatFormat.of(precision);
  }

  /** The estimate is constant over each of 32 cells, so it is worst at their ends. */
  private static double estimateError() {
    LaneOp estimate = AluLanes.value(AluOp.RSQRT, Precision.SINGLE, false);
    int cell = 1 << (FloatFormat.SINGLE.mantissaBits() - 4);
    double worst = 0;
    for (long bits = Type.F32.encode(1); bits < Type.F32.encode(4); bits += cell) {
      for (long end : new long[] {bits, bits + cell}) {
        double root = Math.sqrt(Type.F32.decode(end));
        worst = Math.max(worst, Math.abs(Type.F32.decode(estimate.apply(bits, 0)) * root - 1));
      }
    }
    return worst;
  }

  /** Returns the relative error of {@link #reciprocal}, rounding apart. */
  static double reciprocalError(int steps) {
    return Math.pow(ESTIMATE_ERROR * (2 + ESTIMATE_ERROR), 1 << steps);
  }

  /** Returns the relative error of {@link #root}, rounding apart. */
  static double rootError(int steps) {
    double error = ESTIMATE_ERROR;
    for (int step = 0; step < steps; step++) {
      error = error * error * (1.5 + error / 2);
    }
    return error;
  }

  /** Returns the steps after which one more would reach the format's precision. */
  int steps() {
    return precision == Precision.DOUBLE ? 3 : 2;
  }

  /** Approaches 1 / b, for a positive b that is far from the ends of the format. */
  Term reciprocal(Term b, int steps) {
    Term estimate = net.alu(AluOp.RSQRT, precision, b);
    Term y = net.product(precision, estimate, estimate);
    for (int step = 0; step < steps; step++) {
      Term error = net.fma(precision, minus(b), plus(y), plus(net.real(precision, 1)));
      y = net.fma(precision, y, error, y);
    }
    return y;
  }

  /** Approaches a / b for such a b. Its last step corrects the quotient, and needs no constant. */
  Term quotient(Term a, Term b, int steps) {
    Term y = reciprocal(b, Math.max(0, steps - 1));
    Term first = net.product(precision, a, y);
    return steps == 0
        ? first
        : net.fma(precision, net.fma(precision, minus(first), plus(b), plus(a)), y, first);
  }

  /**
   * Divides any two floats. The mantissas are divided apart from the exponents, whose fields turn
   * zeros and infinities into the right factors by themselves.
   */
  Term divide(Term a, Term b) {
    long exponent = format.infinity(0);
    long mantissa = format.mantissa(-1);
    Term signed = net.alu(AluOp.XOR, precision, a, and(b, format.signBit()));
    Term top = net.alu(AluOp.OR, precision, and(signed, ~exponent), format.one());
    Term bottom = net.alu(AluOp.OR, precision, and(b, mantissa), net.real(precision, 2));
    Term up = and(a, exponent);
    Term down = net.alu(AluOp.XOR, precision, and(b, exponent), exponent);
    // The ratio is under 1, so the larger factor cannot make it overflow on the way.
    Term larger = net.alu(AluOp.FLOAT_MAX, precision, up, down);
    Term smaller = net.alu(AluOp.FLOAT_MIN, precision, up, down);
    Term ratio = quotient(top, bottom, steps() + 1);
    return net.product(precision, net.product(precision, ratio, larger), smaller);
  }

  private Term and(Term term, long lane) {
    return net.alu(AluOp.AND, precision, term, lane);
  }

  /** Approaches the root of a number that is not negative. */
  Term root(Term x, int steps) {
    Term half = net.real(precision, 0.5);
    Term estimate = net.alu(AluOp.RSQRT, precision, x);
    Term root = net.product(precision, x, estimate);
    Term slope = net.product(precision, estimate, half);
    for (int step = 1; step < steps; step++) {
      Term error = net.fma(precision, minus(root), plus(slope), plus(half));
      root = net.fma(precision, root, error, root);
      slope = net.fma(precision, slope, error, slope);
    }
    return steps == 0
        ? root
        : net.fma(precision, net.fma(precision, minus(root), plus(root), plus(x)), slope, root);
  }

  /** Has a step to spare, since for a tiny number the last correction underflows. */
  Term fullRoot(Term x) {
    return root(x, steps() + 2);
  }

  /** Takes the root of any float. That of a negative one has the bits of the host's NaN. */
  Term squareRoot(Term x) {
    Term natural = net.flags(net.vector(MauOp.VECTOR_PASS, precision, false, plus(x)));
    return net.merge(natural, fullRoot(x), net.real(precision, Double.NaN));
  }
}
