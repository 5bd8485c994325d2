package dev.lockstep.mncore2.arith;

import dev.lockstep.mncore2.isa.Chip;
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
  private static final int MALFORMED = -1;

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

  /** A row or a vector, taken apart once for all the products that it is in. */
  public static final class Block {
    private final long[] mantissas = new long[Chip.MATRIX_ROWS];
    private int exponent;

    /** One bit for each half that has exponent 0 and so is extended, unless it is zero. */
    private int extended;

    public boolean isMalformed() {
      return exponent == MALFORMED;
    }
  }

  private boolean allowsExtension() {
    return format.bits() == Short.SIZE;
  }

  /** Fills a block from the long words of a MAB's four PEs. */
  public void load(long[] longWords, Block block) {
    int perPe = length / Chip.PES_PER_MAB;
    int anyExponent = 0;
    int everyExponent = -1;
    int extended = 0;
    for (int i = 0; i < length; i++) {
      long element = (longWords[i / perPe] << (i % perPe * format.bits())) >> -format.bits();
      long mantissa = format.mantissa(element) >> droppedBits;
      int exponent = format.exponent(element);
      int isExtended = allowsExtension() ? (exponent - 1) >> 31 : 0;
      block.mantissas[i] = (mantissa ^ (element >> 63)) - (element >> 63);
      anyExponent |= exponent;
      everyExponent &= exponent | isExtended;
      extended |= ((isExtended & (int) -mantissa) >>> 31) << i;
    }
    block.exponent = (anyExponent & ~everyExponent) == 0 ? anyExponent : MALFORMED;
    block.extended = extended;
  }

  /** Returns the result for two blocks that are not malformed. */
  public long apply(Block row, Block vector, long c, FloatFormat result) {

    long high = 0;
    long low = 0;
    long error = allowsExtension() ? extensionError(row, vector) : 0;
    for (int i = 0; i < length; i++) {
      long x = row.mantissas[i];
      long y = vector.mantissas[i];
      high += datapath.isWide() ? Math.multiplyHigh(x, y) + Datapath.carry(low, x * y) : 0;
      low += x * y;
      error += datapath.lowBits() == 0 ? 0 : datapath.truncationError(x, y);
    }
    high += (error >> 63) + Datapath.carry(low, error);
    return finish(high, low + error, row.exponent, vector.exponent, c, result);
  }

  /** Adds c to a sum of products of mantissas, whose high half only doubles need. */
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

  /** Returns what shifting and rounding the products of extended halves adds to their sum. */
  private static long extensionError(Block row, Block vector) {
    long error = 0;
    for (int rest = row.extended | vector.extended; rest != 0; rest &= rest - 1) {
      int i = Integer.numberOfTrailingZeros(rest);
      int x = (int) row.mantissas[i];
      int y = (int) vector.mantissas[i];
      int factors = ((row.extended >> i) & 1) + ((vector.extended >> i) & 1);
      error +=
          Integer.signum(x * y) * ExtendedProduct.of(Math.abs(x), Math.abs(y), factors) - x * y;
    }
    return error;
  }
}
