package dev.lockstep.targets.mncore2.select;

import static dev.lockstep.targets.mncore2.select.Net.plus;

import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Precision;
import java.util.List;

/**
 * The integer operations that the ALU lacks, for any operands. Products and quotients go through
 * the floats of the same width, in pieces that those hold exactly.
 */
final class Integers {
  /** A constant factor with more digits than this is not worth its shifts. */
  private static final int MOST_DIGITS = 8;

  private final Net net;
  private final Precision precision;
  private final int bits;
  private final int mantissa;

  /** A quotient and its remainder. */
  record Division(Term quotient, Term remainder) {}

  Integers(Net net, Precision precision) {
    this.net = net;
    this.precision = precision;
    bits = precision.bits();
    mantissa = FloatFormat.of(precision).mantissaBits();
  }

  /** Returns how many low bits of a value may be set. */
  int width(Range range) {
    return range.low() < 0 ? bits : Long.SIZE - Long.numberOfLeadingZeros(range.high());
  }

  private Term alu(AluOp op, Term... inputs) {
    return net.alu(op, precision, inputs);
  }

  private Term right(Term x, int count) {
    return net.shiftRight(precision, x, count, true);
  }

  private Term lowBits(Term x, int count) {
    return net.alu(AluOp.AND, precision, x, (1L << count) - 1);
  }

  /** Returns the float in the middle of those whose last place is 1. */
  Term carrier() {
    return net.real(precision, Math.scalb(1.5, mantissa));
  }

  /** Tells whether the sum of a value and the {@link #carrier}'s bits stays among those floats. */
  boolean fitsCarrier(Range range) {
    return range.isWithin(-(1L << (mantissa - 1)), (1L << (mantissa - 1)) - 1);
  }

  private Term smallToFloat(Term x) {
    return net.difference(precision, alu(AluOp.ADD, x, carrier()), carrier());
  }

  /** Converts a signed value to the nearest float, or with {@code narrow} of the next format. */
  Term toFloat(Term x, Range range, boolean narrow) {
    if (fitsCarrier(range)) {
      return narrow ? net.narrowed(precision, smallToFloat(x)) : smallToFloat(x);
    }
    return largeToFloat(x, true, narrow);
  }

  private Term unsignedToFloat(Term x, int width) {
    return width < mantissa ? smallToFloat(x) : largeToFloat(x, false, false);
  }

  /** Each half becomes a float exactly, so that their sum is the only rounding. */
  private Term largeToFloat(Term x, boolean signed, boolean narrow) {
    int half = bits / 2;
    double lowCarrier = Math.scalb(1.0, mantissa);
    double highCarrier = Math.scalb(lowCarrier, half) + (signed ? Math.scalb(1.0, bits - 1) : 0);
    Term low = alu(AluOp.OR, lowBits(x, half), net.real(precision, lowCarrier));
    Term high = alu(AluOp.XOR, right(x, half), net.real(precision, highCarrier));
    Term rest = net.difference(precision, high, net.real(precision, highCarrier + lowCarrier));
    return narrow
        ? net.vector(MauOp.VECTOR_ADD, precision, true, plus(rest), plus(low))
        : net.sum(precision, plus(rest), plus(low));
  }

  Term multiply(Term a, Range rangeA, Term b, Range rangeB) {
    Range exact = rangeA.exact(Op.MUL, rangeB);
    if (exact != null && fitsCarrier(exact) && fitsCarrier(rangeA) && fitsCarrier(rangeB)) {
      return alu(AluOp.FLOAT_TO_INTEGER, net.product(precision, smallToFloat(a), smallToFloat(b)));
    }
    return multiply(a, width(rangeA), b, width(rangeB));
  }

  /** Multiplies in columns. Three products of two limbs still fit a mantissa. */
  private Term multiply(Term a, int widthA, Term b, int widthB) {
    int limb = Math.ceilDiv(bits, 3);
    Term total = net.zero();
    for (int column = 0; column < bits; column += limb) {
      Term sum = null;
      for (int i = 0; i <= column && i < widthA; i += limb) {
        if (column - i < widthB) {
          Term x = limb(a, i, limb, widthA);
          Term y = limb(b, column - i, limb, widthB);
          sum = sum == null ? net.product(precision, x, y) : net.fma(precision, x, y, sum);
        }
      }
      if (sum != null) {
        Term part = net.shiftLeft(precision, alu(AluOp.FLOAT_TO_INTEGER, sum), column);
        total = alu(AluOp.ADD, total, part);
      }
    }
    return total;
  }

  private Term limb(Term x, int first, int size, int width) {
    return smallToFloat(first + size < width ? lowBits(right(x, first), size) : right(x, first));
  }

  /** Returns how many powers of two, added or taken away, make a constant. */
  int digits(long factor) {
    return Long.bitCount(changes(factor));
  }

  /** The places of the digits in the non-adjacent form are those where 3k differs from k. */
  private long changes(long factor) {
    long half = factor >> 1;
    return (half ^ (factor + half)) & (-1L >>> -bits);
  }

  Term multiply(Term a, Range range, long factor) {
    if (digits(factor) > MOST_DIGITS) {
      return multiply(a, range, net.constant(precision, factor), Range.between(factor, factor));
    }
    long taken = changes(factor) & (factor >> 1);
    Term total = net.zero();
    for (AluOp op : List.of(AluOp.ADD, AluOp.SUB)) {
      long places = op == AluOp.ADD ? changes(factor) & ~taken : taken;
      for (; places != 0; places &= places - 1) {
        total = alu(op, total, net.shiftLeft(precision, a, Long.numberOfTrailingZeros(places)));
      }
    }
    return total;
  }

  Division divide(Term a, Range rangeA, Term b, Range rangeB, boolean signed) {
    Term signA = (signed && rangeA.low() < 0) ? sign(a) : net.zero();
    Term signB = (signed && rangeB.low() < 0) ? sign(b) : net.zero();
    Division sizes = divide(negated(a, signA), width(rangeA), negated(b, signB), width(rangeB));
    Term quotient = negated(sizes.quotient(), alu(AluOp.XOR, signA, signB));
    Term remainder = negated(sizes.remainder(), signA);
    Term defined =
        (rangeB.low() > 0 || rangeB.high() < 0) ? net.ones() : net.isNotZero(precision, b);
    return new Division(
        net.merge(defined, quotient, net.zero()), net.merge(defined, remainder, net.zero()));
  }

  private Term sign(Term x) {
    return net.shiftRight(precision, x, bits - 1, false);
  }

  private Term negated(Term x, Term whereOnes) {
    return alu(AluOp.SUB, alu(AluOp.XOR, x, whereOnes), whereOnes);
  }

  /**
   * The reciprocal is made too small by more than all the roundings, so no estimate of a quotient
   * is too large. Each leaves at most 2^-(mantissa - 3) of it, and 1.
   */
  private Division divide(Term a, int widthA, Term b, int widthB) {
    Newton newton = new Newton(net, precision);
    Term reciprocal =
        net.product(
            precision,
            newton.reciprocal(unsignedToFloat(b, widthB), newton.steps() + 1),
            net.real(precision, 1 - Math.scalb(1.0, 2 - mantissa)));
    Term quotient = net.zero();
    Term rest = a;
    for (int left = widthA; left > 0; left -= mantissa - 4) {
      Term estimate = net.product(precision, unsignedToFloat(rest, widthA), reciprocal);
      Term part = net.unsigned(AluOp.FLOAT_TO_INTEGER, precision, estimate);
      quotient = alu(AluOp.ADD, quotient, part);
      Term taken =
          b.isConstant()
              ? multiply(
                  part,
                  left < Long.SIZE - 1 ? Range.between(0, (1L << left) - 1) : Range.of(Type.I64),
                  b.bits() >> -bits)
              : multiply(part, left, b, widthB);
      rest = alu(AluOp.SUB, rest, taken);
    }
    Term less = net.operation(AluOp.SUB, precision, true, rest, b);
    Term fits = net.flags(less);
    return new Division(
        net.merge(fits, alu(AluOp.INC, quotient), quotient), net.merge(fits, less, rest));
  }

  Term leadingZeros(Term x, Range range) {
    FloatFormat format = FloatFormat.of(precision);
    Term last = net.constant(precision, bits - 1);
    if (range.low() > 0 && fitsCarrier(range)) {
      // The carrier's last place is so small that the bias cancels, and its low bits are the count.
      Term carrier = net.constant(precision, format.pack(0, mantissa, mantissa));
      Term scaled = net.difference(precision, alu(AluOp.ADD, x, carrier), carrier);
      return alu(AluOp.SUB, last, right(scaled, mantissa));
    }
    // With the bit after the first one cleared, rounding cannot reach the next power of two.
    Term sparse = alu(AluOp.AND, x, alu(AluOp.NOT, right(x, 1)));
    Term exponent = right(unsignedToFloat(sparse, width(range)), mantissa);
    Term zeros = alu(AluOp.SUB, net.constant(precision, format.bias() + bits - 1L), exponent);
    return net.alu(AluOp.MIN, precision, zeros, bits);
  }

  Term countOnes(Term x) {
    Term sums = x;
    for (int field = 1; field < Byte.SIZE; field *= 2) {
      long mask = Long.divideUnsigned(-1, (1L << field) + 1);
      sums =
          alu(
              AluOp.ADD,
              net.alu(AluOp.AND, precision, sums, mask),
              net.alu(AluOp.AND, precision, right(sums, field), mask));
    }
    for (int field = Byte.SIZE; field < bits; field *= 2) {
      sums = alu(AluOp.ADD, sums, right(sums, field));
    }
    return lowBits(sums, Byte.SIZE);
  }
}
