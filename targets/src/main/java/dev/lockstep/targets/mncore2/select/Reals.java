package dev.lockstep.targets.mncore2.select;

import static dev.lockstep.targets.mncore2.select.Net.plus;

import dev.lockstep.compiler.ir.Bounds;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Precision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Selects the instructions for operations on floats. */
final class Reals {
  /** Within this of 1, in either direction, no step of Newton's method overflows or vanishes. */
  private static final double MODERATE = 0x1p40;

  private final Translation in;
  private final Net net;

  Reals(Translation in) {
    this.in = in;
    net = in.net;
  }

  private Net.Signed signed(Value value) {
    return in.is(value, Op.NEG) ? signed(value.operand(0)).negative() : plus(in.term(value));
  }

  private static double number(Value value) {
    return value.isConstant() ? value.type().decode(value.bits()) : Double.NaN;
  }

  private double size(Value value) {
    return in.known.of(value).magnitude();
  }

  Term operation(Value value) {
    Precision precision = Translation.precision(value);
    Value a = value.operand(0);
    Value b = value.inputs().getLast();
    long sign = FloatFormat.of(precision).signBit();
    return switch (value.op()) {
      case ADD, SUB -> sum(value, a, b);
      case MUL -> product(value, a, b);
      case FMA, MAD -> net.fma(precision, signed(a), signed(value.operand(1)), signed(b));
      case NEG -> net.alu(AluOp.XOR, precision, net.make(new Form.TopBits(precision)), in.term(a));
      case ABS -> net.alu(AluOp.AND, precision, in.term(a), ~sign);
      case DIV -> quotient(value, a, b);
      case SQRT -> root(value, a);
      default -> throw new IllegalArgumentException(value + " is neither read nor computed");
    };
  }

  private Term sum(Value value, Value a, Value b) {
    Precision precision = Translation.precision(value);
    boolean subtracts = value.op() == Op.SUB;
    for (Value product : List.of(a, b)) {
      if (in.is(product, Op.MUL)
          && in.isUsedOnce(product)
          && in.slack.allowsReordering(value, size(a) + size(b))) {
        return net.fma(
            precision,
            signed(product.operand(0)).negativeIf(subtracts && product == b),
            signed(product.operand(1)),
            product == a ? signed(b).negativeIf(subtracts) : signed(a));
      }
    }
    return net.sum(precision, signed(a), signed(b).negativeIf(subtracts));
  }

  /**
   * A constant and a part that is added to it.
   *
   * @param factor what the part is multiplied by, if anything
   */
  private record Shifted(double constant, Value part, boolean negated, @Nullable Value factor) {}

  private @Nullable Shifted shifted(Value value) {
    if (in.is(value, Op.MAD) && value.operand(2).isConstant()) {
      return new Shifted(number(value.operand(2)), value.operand(0), false, value.operand(1));
    }
    boolean subtracts = in.is(value, Op.SUB);
    if (!subtracts && !in.is(value, Op.ADD)) {
      return null;
    }
    Value a = value.operand(0);
    Value b = value.operand(1);
    if (b.isConstant()) {
      return new Shifted(subtracts ? -number(b) : number(b), a, false, null);
    }
    return a.isConstant() ? new Shifted(number(a), b, subtracts, null) : null;
  }

  /**
   * Multiplies out {@code x * (k + y)} where that saves an operation or a constant.
   *
   * @param whole the value that the product is, or is a part of
   */
  private Term product(Value whole, Value a, Value b) {
    Precision precision = Translation.precision(whole);
    for (Value sum : List.of(a, b)) {
      Value x = sum == a ? b : a;
      Shifted shifted = in.isUsedOnce(sum) ? shifted(sum) : null;
      if (shifted == null || !canMultiplyOut(whole, x, sum, shifted)) {
        continue;
      }
      Net.Signed part =
          shifted.factor() == null
              ? signed(shifted.part()).negativeIf(shifted.negated())
              : plus(product(sum, shifted.part(), shifted.factor()));
      Net.Signed rest =
          x.isConstant()
              ? plus(net.real(precision, number(x) * shifted.constant()))
              : signed(x).negativeIf(shifted.constant() < 0);
      return net.fma(precision, part, signed(x), rest);
    }
    return net.product(precision, signed(a), signed(b));
  }

  private boolean canMultiplyOut(Value whole, Value x, Value sum, Shifted shifted) {
    double terms = size(sum) + Math.abs(shifted.constant());
    if (x.isConstant() ? shifted.factor() != null : Math.abs(shifted.constant()) != 1) {
      return false;
    }
    boolean isExact = isModeratePowerOfTwo(number(x)) && isModerate(Math.abs(shifted.constant()));
    return (isExact || in.slack.allowsReordering(whole, terms * size(x)))
        && in.choices.allow("multiply out");
  }

  private static boolean isModerate(double size) {
    return size > 1 / MODERATE && size < MODERATE;
  }

  private static boolean isModeratePowerOfTwo(double number) {
    return isModerate(Math.abs(number))
        && Math.abs(number) == Math.scalb(1.0, Math.getExponent(number));
  }

  private Term quotient(Value value, Value a, Value b) {
    Precision precision = Translation.precision(value);
    Newton newton = new Newton(net, precision);
    if (isModeratePowerOfTwo(number(b)) || (b.isConstant() && isCloseEnough(value, 0))) {
      return net.product(precision, signed(a), plus(net.real(precision, 1 / number(b))));
    }
    Bounds divisor = in.known.of(b);
    if (isModerate(divisor.low()) && isModerate(divisor.high()) && size(a) < MODERATE) {
      for (int steps = 0; steps <= newton.steps() + 1; steps++) {
        if (isCloseEnough(value, Newton.reciprocalError(steps))) {
          return number(a) == 1
              ? newton.reciprocal(in.term(b), steps)
              : newton.quotient(in.term(a), in.term(b), steps);
        }
      }
    }
    return newton.divide(in.term(a), in.term(b));
  }

  private Term root(Value value, Value x) {
    Newton newton = new Newton(net, Translation.precision(value));
    for (int steps = 0; steps <= newton.steps() && in.known.of(x).low() > 1 / MODERATE; steps++) {
      if (isCloseEnough(value, Newton.rootError(steps))) {
        return newton.root(in.term(x), steps);
      }
    }
    return in.known.of(x).low() >= 0 ? newton.fullRoot(in.term(x)) : newton.squareRoot(in.term(x));
  }

  /** Tells whether a relative error, and that of a few roundings, is within a value's slack. */
  private boolean isCloseEnough(Value value, double error) {
    double size = size(value);
    return size * error + 4 * Slack.lastPlace(value.type(), size) < in.slack.allowance(value);
  }

  /** Returns a selection that is one instruction of the ALU, or null. */
  @Nullable Term selection(Value value) {
    Value test = value.operand(0);
    Value then = value.operand(1);
    Value otherwise = value.operand(2);
    // The ALU's ReLU lets any value through where a sign bit is clear, and gives -0 elsewhere.
    if (in.is(test, Op.LT)
        && test.operand(1).is(0)
        && test.operand(0).type() == value.type().integer()
        && then.is(0)
        && in.slack.isOnlyNumber(value)) {
      return net.alu(
          AluOp.RELU, Translation.precision(value), in.term(test.operand(0)), in.term(otherwise));
    }
    // Floats here have no NaN, so the test for one in fmin and fmax falls away.
    if (in.is(test, Op.OR)) {
      List<Value> rest =
          test.inputs().stream()
              .filter(part -> !in.is(part, Op.NE) || part.operand(0) != part.operand(1))
              .toList();
      test = rest.size() == 1 ? rest.getFirst() : test;
    }
    boolean strict = in.is(test, Op.LT);
    if ((!strict && !in.is(test, Op.LE))
        || !test.inputs().contains(then)
        || !test.inputs().contains(otherwise)) {
      return null;
    }
    // On a tie the ALU gives its first input.
    Term first = in.term(strict ? otherwise : then);
    Term second = in.term(strict ? then : otherwise);
    Precision precision = Translation.precision(value);
    if (test.operand(0) != then && in.slack.isOnlyNumber(value) && (first.is(0) || second.is(0))) {
      Term x = first.is(0) ? second : first;
      return net.alu(AluOp.RELU, precision, x, x);
    }
    return net.alu(
        test.operand(0) == then ? AluOp.FLOAT_MIN : AluOp.FLOAT_MAX, precision, first, second);
  }

  /** Returns the floor, unless the value might be a zero with other bits set, which it keeps. */
  @Nullable Term floor(Value x) {
    Term term = in.term(x);
    if (term.isAlu(AluOp.FLOOR)) {
      return term;
    }
    return (term.form instanceof Form.Mau || in.isNumeric())
        ? net.alu(AluOp.FLOOR, Translation.precision(x), term)
        : null;
  }

  /**
   * Returns the remainder of a bounded number, or null. Each step takes a multiple of the divisor
   * from less than twice that, which is exact.
   */
  @Nullable Term remainder(Value x, double divisor) {
    Bounds bounds = in.known.of(x);
    if (bounds.low() < 0 || !isModerate(divisor) || bounds.high() / divisor > MODERATE) {
      return null;
    }
    Precision precision = Translation.precision(x);
    Term rest = in.term(x);
    for (int power = Math.getExponent(bounds.high() / divisor); power >= 0; power--) {
      Term less =
          net.vector(
              MauOp.VECTOR_ADD,
              precision,
              false,
              plus(rest),
              plus(net.real(precision, -Math.scalb(divisor, power))));
      rest = net.merge(net.flags(less), less, rest);
    }
    return rest;
  }

  /**
   * Returns a sum or product of halves in the form that takes four at a time, or null. The single
   * that it would otherwise pass through is so long that rounding twice changes nothing.
   */
  @Nullable Term onFourHalves(Term term) {
    if (!(term.form instanceof Form.Mau mau) || mau.op() == MauOp.VECTOR_FMA || mau.narrow()) {
      return null;
    }
    Term[] inputs = new Term[term.inputs.size()];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = term.input(i);
      if ((mau.widened() >> i & 1) != 0) {
        continue;
      }
      long single = inputs[i].isConstant() ? (int) inputs[i].bits() : -1;
      long half = FloatFormat.HALF.roundFrom(FloatFormat.SINGLE, single);
      if ((int) FloatFormat.SINGLE.widenFrom(FloatFormat.HALF, half, false) != single) {
        return null;
      }
      inputs[i] = net.constant(Precision.HALF, half);
    }
    int addend = mau.op().readsC() ? 2 : 0;
    return net.make(new Form.Mau(mau.op(), Precision.HALF, mau.negated(), addend, true), inputs);
  }
}
