package dev.lockstep.mncore2.arith;

import dev.lockstep.mncore2.isa.Precision;
import java.util.List;

/**
 * One result of the matrix unit: a row of block floats times a vector of them, plus c. The sum of
 * the products is exact, and is rounded once with c.
 *
 * @param length the elements of a row that take part
 * @param droppedBits low mantissa bits that the multiplier does not see
 */
public record DotProduct(FloatFormat format, int length, int droppedBits, Datapath datapath) {
  /** The block exponent of elements that do not agree on one. */
  public static final int MALFORMED = -1;

  private static final List<DotProduct> BY_PRECISION =
      List.of(
          new DotProduct(FloatFormat.DOUBLE, 4, 0, Datapath.MATRIX_DOUBLE),
          new DotProduct(FloatFormat.SINGLE, 4, 0, Datapath.MATRIX_SINGLE),
          new DotProduct(FloatFormat.HALF, 16, 0, Datapath.MATRIX_HALF),
          new DotProduct(
              FloatFormat.SINGLE,
              8,
              BlockFloat.PSEUDO_SINGLE_DROPPED_BITS,
              Datapath.MATRIX_PSEUDO));

  public static DotProduct of(Precision precision) {
    return BY_PRECISION.get(precision.ordinal());
  }

  /** Tells whether an element with exponent 0 may stand in any block, as an extended value. */
  public boolean allowsExtension() {
    return format.bits() == Short.SIZE;
  }

  /** Returns the exponent that a block's elements share, or {@link #MALFORMED}. */
  public int blockExponent(long[] block) {
    int largest = 0;
    int smallest = format.maxExponent();
    for (int i = 0; i < length; i++) {
      int exponent = format.exponent(block[i]);
      largest = Math.max(largest, exponent);
      smallest = (allowsExtension() && exponent == 0) ? smallest : Math.min(smallest, exponent);
    }
    return smallest < largest ? MALFORMED : largest;
  }

  /** Returns the result for two well-formed blocks with the given exponents. */
  public long apply(
      long[] row, int rowExponent, long[] vector, int vectorExponent, long c, FloatFormat result) {
    long high = 0;
    long low = 0;
    for (int i = 0; i < length; i++) {
      long x = format.mantissa(row[i]) >> droppedBits;
      long y = format.mantissa(vector[i]) >> droppedBits;
      long negative = -format.sign(row[i] ^ vector[i]);
      long error = datapath.truncationError(x, y);
      if (allowsExtension()) {
        int extended =
            (format.exponent(row[i]) == 0 ? 1 : 0) + (format.exponent(vector[i]) == 0 ? 1 : 0);
        error = ExtendedProduct.of((int) x, (int) y, extended) - x * y;
      }
      long signedX = (x ^ negative) - negative;
      long signedError = (error ^ negative) - negative;
      high += Math.multiplyHigh(signedX, y) + Datapath.carry(low, signedX * y);
      low += signedX * y;
      high += (signedError >> 63) + Datapath.carry(low, signedError);
      low += signedError;
    }
    return finish(high, low, rowExponent, vectorExponent, c, result);
  }

  /** Adds c to a signed 128-bit sum of products of mantissas. */
  public long finish(
      long high, long low, int rowExponent, int vectorExponent, long c, FloatFormat result) {
    if (rowExponent == 0 || vectorExponent == 0) {
      return result.roundFrom(datapath.addend(), c);
    }
    if (Math.max(rowExponent, vectorExponent) == format.maxExponent()) {
      return result.infinity(0);
    }
    return datapath.add(high, low, rowExponent + vectorExponent - 2 * format.bias(), c, result);
  }
}
