package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;

/** Builds what machines lack for 32-bit integers from what they have. All results are exact. */
public record IntegerRecipes(Builder out) {
  private static final int HALF = Short.SIZE;
  private static final int LOW_HALF = 0xffff;

  /** More than the error of a reciprocal and two conversions, so no quotient comes out too high. */
  private static final double SHORTFALL = 1 - 0x1p-18;

  /** Returns the upper word of an unsigned product, from products of 16 bits. */
  public Value highProduct(Value x, Value y) {
    Value middle = plus(times(high(x), low(y)), high(times(low(x), low(y))));
    Value other = plus(times(low(x), high(y)), low(middle));
    return plus(plus(times(high(x), high(y)), high(middle)), high(other));
  }

  public Value popcount(Value x) {
    Value twos = minus(x, out.apply(Op.AND, out.apply(Op.SHR, x, 1), 0x5555_5555));
    Value fours =
        plus(
            out.apply(Op.AND, twos, 0x3333_3333),
            out.apply(Op.AND, out.apply(Op.SHR, twos, 2), 0x3333_3333));
    Value bytes = out.apply(Op.AND, plus(fours, out.apply(Op.SHR, fours, 4)), 0x0f0f_0f0f);
    Value halves = plus(bytes, out.apply(Op.SHR, bytes, Byte.SIZE));
    return out.apply(Op.AND, plus(halves, high(halves)), 2 * Integer.SIZE - 1);
  }

  /** Counts leading zeros as the bits that stay clear when the highest one is smeared down. */
  public Value leadingZeros(Value x) {
    Value smeared = x;
    for (int by = 1; by < Integer.SIZE; by *= 2) {
      smeared = out.apply(Op.OR, smeared, out.apply(Op.SHR, smeared, by));
    }
    return popcount(out.apply(Op.XOR, smeared, -1));
  }

  /** Applies {@link Op#DIV}, {@link Op#REM} or an unsigned form by way of a float's reciprocal. */
  public Value divide(Op op, Value top, Value bottom, FloatRecipes floats) {
    boolean signed = op == Op.DIV || op == Op.REM;
    boolean wantsQuotient = op == Op.DIV || op == Op.UDIV;
    Value zero = out.constant(Type.I32, 0);
    Value topSign = signed ? out.apply(Op.SAR, top, -1) : zero;
    Value bottomSign = signed ? out.apply(Op.SAR, bottom, -1) : zero;
    Value divisor = flipped(bottom, bottomSign);
    Value inverse =
        floats.times(floats.reciprocal(unsignedFloat(divisor)), floats.number(SHORTFALL));
    Value rest = flipped(top, topSign);
    Value quotient = zero;
    if (!rest.range().isWithin(0, LOW_HALF)) {
      // Half the quotient always fits a conversion to a signed integer.
      Value half = estimate(rest, floats.times(inverse, floats.number(0.5)));
      quotient = plus(half, half);
      rest = minus(rest, times(quotient, divisor));
    }
    Value more = out.apply(Op.AND, estimate(rest, inverse), LOW_HALF);
    quotient = plus(quotient, more);
    rest = minus(rest, times(more, divisor));
    Value isShort = out.apply(Op.ULE, divisor, rest);
    Value result =
        wantsQuotient
            ? flipped(
                out.select(isShort, out.apply(Op.ADD, quotient, 1), quotient),
                out.apply(Op.XOR, topSign, bottomSign))
            : flipped(out.select(isShort, minus(rest, divisor), rest), topSign);
    return out.select(out.apply(Op.EQ, bottom, 0), zero, result);
  }

  private Value estimate(Value top, Value inverse) {
    return out.convert(Type.I32, out.apply(Op.MUL, unsignedFloat(top), inverse));
  }

  private Value unsignedFloat(Value x) {
    Value signed = out.convert(Type.F32, x);
    return out.select(
        out.apply(Op.LT, x, 0), out.apply(Op.ADD, signed, out.number(Type.F32, 0x1p32)), signed);
  }

  /** Negates where the sign is -1. */
  private Value flipped(Value x, Value sign) {
    return minus(out.apply(Op.XOR, x, sign), sign);
  }

  private Value low(Value x) {
    return out.apply(Op.AND, x, LOW_HALF);
  }

  private Value high(Value x) {
    return out.apply(Op.SHR, x, HALF);
  }

  private Value plus(Value x, Value y) {
    return out.apply(Op.ADD, x, y);
  }

  private Value minus(Value x, Value y) {
    return out.apply(Op.SUB, x, y);
  }

  private Value times(Value x, Value y) {
    return out.apply(Op.MUL, x, y);
  }
}
