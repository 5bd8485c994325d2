package dev.lockstep.mncore2.arith;

import dev.lockstep.mncore2.isa.Reduction;

/**
 * One stage of a reduction network, for one lane.
 *
 * @param format gives the lane's width, for integers too
 * @param fanIn the number of inputs
 * @param narrow whether a single is rounded to a half
 */
public record Reducer(Reduction.Op op, FloatFormat format, int fanIn, boolean narrow) {
  /** The bits that a float sum keeps under the last place of its largest term. */
  public static final int GUARD_BITS = 3;

  public static Reducer of(Reduction reduction, int fanIn, boolean narrow) {
    return new Reducer(reduction.op(), FloatFormat.of(reduction.precision()), fanIn, narrow);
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

  /**
   * Reduces the lanes {@code shift} bits up in the long words {@code first}, {@code first +
   * step}...
   */
  public long reduce(long[] values, int first, int step, int shift) {
    if (op == Reduction.Op.FLOAT_ADD) {
      return sum(values, first, step, shift);
    }
    long mask = -1L >>> -format.bits();
    long result = (values[first] >>> shift) & mask;
    for (int i = 1; i < fanIn; i++) {
      result = combine(result, (values[first + i * step] >>> shift) & mask);
    }
    return narrow ? FloatFormat.narrowInput(result) : result & mask;
  }

  private long combine(long x, long y) {
    if (op == Reduction.Op.MAX || op == Reduction.Op.MIN) {
      long xIsLess = ~AluLanes.atLeast(rank(x), rank(y));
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
  private long sum(long[] values, int first, int step, int shift) {
    FloatFormat result = narrow ? FloatFormat.HALF : format;
    int largest = 0;
    for (int i = 0; i < fanIn; i++) {
      largest = Math.max(largest, format.exponent(values[first + i * step] >>> shift));
    }
    if (largest == format.maxExponent()) {
      return result.infinity(signOfInfinities(values, first, step, shift));
    }
    long total = 0;
    for (int i = 0; i < fanIn; i++) {
      total += aligned(values[first + i * step] >>> shift, largest);
    }
    int scale = largest - format.bias() - format.mantissaBits() - GUARD_BITS;
    return result.round((int) (total >>> 63), Math.abs(total), scale);
  }

  private long aligned(long value, int largest) {
    int exponent = format.exponent(value);
    // One spare place keeps the shift positive.
    long significand = (format.significand(value) << (GUARD_BITS + 1)) & (-exponent >> 31);
    long term = FloatFormat.shiftRounding(significand, Math.min(largest - exponent + 1, 63));
    long negative = -format.sign(value);
    return (term ^ negative) - negative;
  }

  /** The sum is negative only if every infinite term is. */
  private int signOfInfinities(long[] values, int first, int step, int shift) {
    int sign = 1;
    for (int i = 0; i < fanIn; i++) {
      long value = values[first + i * step] >>> shift;
      sign &= format.exponent(value) == format.maxExponent() ? format.sign(value) : 1;
    }
    return sign;
  }
}
