package dev.lockstep.mncore2.arith;

import dev.lockstep.mncore2.isa.Reduction;

/**
 * One stage of a reduction network, for one lane.
 *
 * @param format gives the lane's width, for integers too
 * @param narrow whether a single is rounded to a half
 */
public record Reducer(Reduction.Op op, FloatFormat format, boolean narrow) {
  private static final int GUARD_BITS = 3;

  public static Reducer of(Reduction reduction, boolean narrow) {
    return new Reducer(reduction.op(), FloatFormat.of(reduction.precision()), narrow);
  }

  /** Returns the long word that units outside the chosen set contribute. */
  public long neutralLongWord() {
    long lane =
        switch (op) {
          case FLOAT_ADD, INTEGER_ADD, BIT_OR, LOGICAL_OR -> 0;
          case MAX, BIT_AND -> format.magnitude(-1) | format.signBit();
          case MIN -> format.magnitude(-1);
          case LOGICAL_AND -> 1;
        };
    long word = 0;
    for (int shift = 0; shift < Long.SIZE; shift += format.bits()) {
      word |= lane << shift;
    }
    return word;
  }

  /** Reduces the lanes that lie {@code shift} bits up in the first {@code count} values. */
  public long reduce(long[] values, int count, int shift) {
    if (op == Reduction.Op.FLOAT_ADD) {
      return sum(values, count, shift);
    }
    long mask = -1L >>> -format.bits();
    long result = (values[0] >>> shift) & mask;
    for (int i = 1; i < count; i++) {
      result = combine(result, (values[i] >>> shift) & mask);
    }
    return narrow ? FloatFormat.narrowInput(result) : result & mask;
  }

  private long combine(long x, long y) {
    if (op == Reduction.Op.MAX || op == Reduction.Op.MIN) {
      long xIsLess = rank(x) < rank(y) ? -1 : 0;
      return x ^ ((x ^ y) & (op == Reduction.Op.MAX ? xIsLess : ~xIsLess));
    }
    if (op == Reduction.Op.LOGICAL_AND || op == Reduction.Op.LOGICAL_OR) {
      long xIsSet = (x | -x) >>> 63;
      long yIsSet = (y | -y) >>> 63;
      return op == Reduction.Op.LOGICAL_AND ? xIsSet & yIsSet : xIsSet | yIsSet;
    }
    return op == Reduction.Op.INTEGER_ADD ? x + y : op == Reduction.Op.BIT_AND ? x & y : x | y;
  }

  /** Orders bit patterns as signs and magnitudes, so that +0 is above -0. */
  private long rank(long value) {
    return format.magnitude(value) ^ -format.sign(value);
  }

  /** Aligns to the largest exponent, rounding each term, then adds exactly and rounds again. */
  private long sum(long[] values, int count, int shift) {
    FloatFormat result = narrow ? FloatFormat.HALF : format;
    int largest = 0;
    for (int i = 0; i < count; i++) {
      largest = Math.max(largest, format.exponent(values[i] >>> shift));
    }
    if (largest == format.maxExponent()) {
      int sign = 1;
      for (int i = 0; i < count; i++) {
        long value = values[i] >>> shift;
        sign &= format.exponent(value) == largest ? format.sign(value) : 1;
      }
      return result.infinity(sign);
    }
    long total = 0;
    for (int i = 0; i < count; i++) {
      long value = values[i] >>> shift;
      int exponent = format.exponent(value);
      // One spare place keeps the shift positive, so that it takes no branch.
      long term =
          FloatFormat.shiftRounding(
              exponent == 0 ? 0 : format.significand(value) << (GUARD_BITS + 1),
              Math.min(largest - exponent + 1, Long.SIZE - 1));
      long negative = -format.sign(value);
      total += (term ^ negative) - negative;
    }
    int scale = largest - format.bias() - format.mantissaBits() - GUARD_BITS;
    return result.round((int) (total >>> 63), Math.abs(total), scale);
  }
}
