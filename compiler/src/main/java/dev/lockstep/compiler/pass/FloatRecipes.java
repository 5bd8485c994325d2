package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;

/**
 * Builds quotients, roots and fused products of floats from sums, products and estimates. The
 * recipes hold whether results are rounded or truncated, and with denormals flushed to zero. They
 * rest on one fact: floats cut to 12 bits have an exact product.
 *
 * @param estimateBits how many bits of {@link Op#RECIPROCAL} and {@link Op#RSQRT} are right
 * @param hasReciprocal false if there is only {@link Op#RSQRT}
 */
public record FloatRecipes(Builder out, int estimateBits, boolean hasReciprocal) {
  private static final int UPPER_HALF = 0xffff_f000;
  private static final int FRACTION = 0x007f_ffff;
  private static final int ENOUGH_BITS = 20;

  /** A last correction of more units than this has met an underflow or an infinity. */
  private static final int MOST_CORRECTION = 16;

  /** Lifts a result that should be exact over its own error, so that truncation keeps it. */
  private static final double LIFT = 0x1p-30;

  /** Returns 1 / x to at least 20 bits. */
  public Value reciprocal(Value x) {
    Value estimate;
    if (hasReciprocal) {
      estimate = out.apply(Op.RECIPROCAL, x);
    } else {
      Value root = out.apply(Op.RSQRT, out.apply(Op.ABS, x));
      Value sign = out.apply(Op.AND, bits(x), Integer.MIN_VALUE);
      estimate = out.bitcast(Type.F32, out.apply(Op.OR, bits(times(root, root)), sign));
    }
    Value better = estimate;
    for (int right = estimateBits - (hasReciprocal ? 0 : 1); right < ENOUGH_BITS; right *= 2) {
      better = plus(better, times(better, minus(number(1), times(x, better))));
    }
    // Newton's step takes a product of zero and infinity at both ends of the range.
    return times(number(0), number(Double.POSITIVE_INFINITY)).is(0)
        ? better
        : out.select(isBelowInfinity(better), better, estimate);
  }

  /** Returns a quotient within one unit of its last place, and exactly if a float holds it. */
  public Value quotient(Value top, Value bottom) {
    double known = Type.F32.decode(bottom.bits());
    if (bottom.isConstant()
        && (bottom.bits() & FRACTION) == 0
        && Math.abs(Math.getExponent(known)) < Float.MAX_EXPONENT) {
      return times(top, number(1 / known));
    }
    Value inverse = reciprocal(bottom);
    Value rough = times(top, inverse);
    Value head = upper(rough);
    Value rest = minus(minus(top, times(head, upper(bottom))), times(head, lower(bottom)));
    return corrected(rough, plus(head, plus(times(rest, inverse), times(head, number(LIFT)))));
  }

  /** Returns a square root as good as a {@link #quotient}. */
  public Value root(Value x) {
    Value inverse = out.apply(Op.RSQRT, x);
    for (int right = estimateBits; right < ENOUGH_BITS; right = 2 * right - 1) {
      Value shortfall = minus(number(1), times(times(x, inverse), inverse));
      inverse = plus(inverse, times(times(inverse, number(0.5)), shortfall));
    }
    Value rough = times(x, inverse);
    Value head = upper(rough);
    Value rest = minus(minus(x, times(head, head)), times(plus(head, rough), lower(rough)));
    Value step = plus(times(rest, times(inverse, number(0.5))), times(rough, number(LIFT)));
    int least = Float.floatToRawIntBits(Float.MIN_NORMAL);
    int infinity = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
    Value ordinary = out.apply(Op.ULT, out.apply(Op.SUB, bits(x), least), infinity - least);
    Value negative = out.apply(Op.LE, x, number(-Float.MIN_NORMAL));
    return out.select(
        ordinary, corrected(rough, plus(rough, step)), out.select(negative, number(Double.NaN), x));
  }

  /** Returns x y + z with two roundings of the sum and none of the product, by Dekker's method. */
  public Value fused(Value x, Value y, Value z) {
    Value product = times(x, y);
    Value lost = minus(times(upper(x), upper(y)), product);
    lost = plusProduct(plusProduct(lost, upper(x), lower(y)), lower(x), upper(y));
    lost = plusProduct(lost, lower(x), lower(y));
    Value sum = plus(product, z);
    // The halves of a product below 2^-100 would be flushed in part.
    Value size = out.apply(Op.SUB, bits(out.apply(Op.ABS, product)), Type.F32.encode(0x1p-100));
    long span = Type.F32.encode(Double.POSITIVE_INFINITY) - Type.F32.encode(0x1p-100);
    return out.select(out.apply(Op.ULT, size, span), plus(sum, lost), sum);
  }

  private Value plusProduct(Value sum, Value x, Value y) {
    return (x.is(0) || y.is(0)) ? sum : plus(sum, times(x, y));
  }

  private Value corrected(Value rough, Value fine) {
    Value distance = out.apply(Op.SUB, bits(fine), bits(rough));
    Value shifted = out.apply(Op.SUB, distance, -MOST_CORRECTION);
    return out.select(out.apply(Op.ULT, shifted, 2 * MOST_CORRECTION), fine, rough);
  }

  private Value isBelowInfinity(Value x) {
    return out.apply(Op.LT, bits(out.apply(Op.ABS, x)), Type.F32.encode(Double.POSITIVE_INFINITY));
  }

  private Value upper(Value x) {
    return out.bitcast(Type.F32, out.apply(Op.AND, bits(x), UPPER_HALF));
  }

  private Value lower(Value x) {
    return minus(x, upper(x));
  }

  private Value bits(Value x) {
    return out.bitcast(Type.I32, x);
  }

  Value number(double x) {
    return out.number(Type.F32, x);
  }

  private Value plus(Value x, Value y) {
    return out.apply(Op.ADD, x, y);
  }

  private Value minus(Value x, Value y) {
    return out.apply(Op.SUB, x, y);
  }

  Value times(Value x, Value y) {
    return out.apply(Op.MUL, x, y);
  }
}
