package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.List;

/** Arithmetic on 64-bit integers that are held as two words. */
record PairRecipes(Builder out) {
  private static final int FRACTION_BITS = 23;
  private static final int BIAS = 127;

  /** The two words. */
  record Pair(Value low, Value high) {}

  Pair constant(long bits) {
    return new Pair(word(bits), word(bits >> Integer.SIZE));
  }

  Pair extended(Value low) {
    return new Pair(low, out.apply(Op.SAR, low, -1));
  }

  Pair select(Value condition, Pair then, Pair otherwise) {
    return new Pair(
        out.select(condition, then.low, otherwise.low),
        out.select(condition, then.high, otherwise.high));
  }

  /** Applies an operation of one or two operands that gives a pair. */
  Pair apply(Op op, Pair x, Pair y) {
    return switch (op) {
      case ADD, OFFSET -> {
        Value low = plus(x.low, y.low);
        yield new Pair(low, plus(plus(x.high, y.high), flag(out.apply(Op.ULT, low, x.low))));
      }
      case SUB -> {
        Value borrow = flag(out.apply(Op.ULT, x.low, y.low));
        yield new Pair(minus(x.low, y.low), minus(minus(x.high, y.high), borrow));
      }
      case MUL -> {
        Value across = plus(out.apply(op, x.low, y.high), out.apply(op, x.high, y.low));
        Value carried = new IntegerRecipes(out).highProduct(x.low, y.low);
        yield new Pair(out.apply(op, x.low, y.low), plus(across, carried));
      }
      case AND, OR, XOR -> new Pair(out.apply(op, x.low, y.low), out.apply(op, x.high, y.high));
      case SHL, SHR, SAR -> shifted(op, x, y.low);
      case MIN -> select(compare(Op.LT, x, y), x, y);
      case MAX -> select(compare(Op.LT, x, y), y, x);
      case CLZ -> new Pair(leadingZeros(x), word(0));
      case POPCOUNT -> new Pair(plus(out.apply(op, x.low), out.apply(op, x.high)), word(0));
      default -> divide(op, x, y);
    };
  }

  Value compare(Op op, Pair x, Pair y) {
    if (op == Op.EQ || op == Op.NE) {
      Pair different = apply(Op.XOR, x, y);
      return out.apply(op, out.apply(Op.OR, different.low, different.high), 0);
    }
    boolean strict = op == Op.LT || op == Op.ULT;
    return out.select(
        out.apply(Op.EQ, x.high, y.high),
        out.apply(strict ? Op.ULT : Op.ULE, x.low, y.low),
        out.apply(op, x.high, y.high));
  }

  /** A word's shift uses five bits of the count, so what crosses over is shifted in two steps. */
  private Pair shifted(Op op, Pair x, Value count) {
    Value isFar = out.apply(Op.NE, out.apply(Op.AND, count, Integer.SIZE), 0);
    Op back = op == Op.SHL ? Op.SHR : Op.SHL;
    Value source = op == Op.SHL ? x.low : x.high;
    Value moved = out.apply(op, source, count);
    Value crossing =
        count.isConstant() && count.bits() % Integer.SIZE != 0
            ? out.apply(back, source, -count.bits())
            : out.apply(back, out.apply(back, source, 1), out.apply(Op.XOR, count, -1));
    if (op == Op.SHL) {
      Value high = out.apply(Op.OR, out.apply(op, x.high, count), crossing);
      return select(isFar, new Pair(word(0), moved), new Pair(moved, high));
    }
    Value low = out.apply(Op.OR, out.apply(Op.SHR, x.low, count), crossing);
    Value fill = op == Op.SAR ? out.apply(op, x.high, -1) : word(0);
    return select(isFar, new Pair(moved, fill), new Pair(low, moved));
  }

  private Value leadingZeros(Pair x) {
    return out.select(
        out.apply(Op.EQ, x.high, 0),
        out.apply(Op.ADD, out.apply(Op.CLZ, x.low), Integer.SIZE),
        out.apply(Op.CLZ, x.high));
  }

  /** Long division, a bit in each turn of a loop. The quotient moves in as the dividend leaves. */
  private Pair divide(Op op, Pair top, Pair bottom) {
    boolean signed = op == Op.DIV || op == Op.REM;
    Value topSign = signed ? out.apply(Op.SAR, top.high, -1) : word(0);
    Value bottomSign = signed ? out.apply(Op.SAR, bottom.high, -1) : word(0);
    Pair dividend = flipped(top, topSign);
    Pair divisor = flipped(bottom, bottomSign);
    List<Value> last =
        out.loop(
            List.of(word(0), dividend.low, dividend.high, word(0), word(0)),
            0,
            carried -> {
              Pair digits = new Pair(carried.get(1), carried.get(2));
              Pair rest = doubled(new Pair(carried.get(3), carried.get(4)), digits);
              Value fits = compare(Op.ULE, divisor, rest);
              rest = select(fits, apply(Op.SUB, rest, divisor), rest);
              digits = shifted(Op.SHL, digits, word(1));
              Value turns = out.apply(Op.ADD, carried.getFirst(), 1);
              List<Value> next =
                  List.of(turns, plus(digits.low, flag(fits)), digits.high, rest.low, rest.high);
              return new Builder.Turn(out.apply(Op.LT, turns, Long.SIZE), next, next);
            });
    Pair result =
        (op == Op.DIV || op == Op.UDIV)
            ? flipped(new Pair(last.get(1), last.get(2)), out.apply(Op.XOR, topSign, bottomSign))
            : flipped(new Pair(last.get(3), last.get(4)), topSign);
    return select(compare(Op.EQ, bottom, constant(0)), constant(0), result);
  }

  /** Shifts the highest bit of one pair into the low end of another. */
  private Pair doubled(Pair x, Pair source) {
    Pair twice = shifted(Op.SHL, x, word(1));
    return new Pair(out.apply(Op.OR, twice.low, out.apply(Op.SHR, source.high, -1)), twice.high);
  }

  /** Converts the leading 30 bits, with a last bit that stands for all the others. */
  Value toFloat(Pair x) {
    Value sign = out.apply(Op.SAR, x.high, -1);
    Pair size = flipped(x, sign);
    Value zeros = leadingZeros(size);
    Pair normal = shifted(Op.SHL, size, zeros);
    Value dropped = out.apply(Op.OR, normal.low, out.apply(Op.AND, normal.high, 3));
    Value leading =
        out.apply(Op.OR, out.apply(Op.SHR, normal.high, 2), flag(out.apply(Op.NE, dropped, 0)));
    Value scale = out.apply(Op.SHL, minus(word(BIAS + Integer.SIZE + 2), zeros), FRACTION_BITS);
    Value signed = minus(out.apply(Op.XOR, leading, sign), sign);
    return out.apply(Op.MUL, out.convert(Type.F32, signed), out.bitcast(Type.F32, scale));
  }

  /** Converts as {@link Op#CONVERT} says. */
  Pair fromFloat(Value x) {
    Value bits = out.bitcast(Type.I32, x);
    Value size = out.apply(Op.AND, bits, Integer.MAX_VALUE);
    Value digits = out.apply(Op.OR, out.apply(Op.SHL, bits, Byte.SIZE), Integer.MIN_VALUE);
    Value count = minus(word(BIAS + Long.SIZE - 1), out.apply(Op.SHR, size, FRACTION_BITS));
    Value sign = out.apply(Op.SAR, bits, -1);
    Pair whole = flipped(shifted(Op.SHR, new Pair(word(0), digits), count), sign);
    Pair limit = apply(Op.XOR, constant(Long.MAX_VALUE), new Pair(sign, sign));
    Value isZero =
        out.apply(
            Op.OR,
            out.apply(Op.LT, size, Type.F32.encode(1)),
            out.apply(Op.LT, word(Type.F32.encode(Double.POSITIVE_INFINITY)), size));
    return select(isZero, constant(0), select(out.apply(Op.LE, count, 0), limit, whole));
  }

  private Pair flipped(Pair x, Value sign) {
    Pair signs = new Pair(sign, sign);
    return sign.is(0) ? x : apply(Op.SUB, apply(Op.XOR, x, signs), signs);
  }

  private Value flag(Value condition) {
    return out.select(condition, word(1), word(0));
  }

  private Value word(long bits) {
    return out.constant(Type.I32, bits);
  }

  private Value plus(Value x, Value y) {
    return out.apply(Op.ADD, x, y);
  }

  private Value minus(Value x, Value y) {
    return out.apply(Op.SUB, x, y);
  }
}
