package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.Datapath;
import dev.lockstep.mncore2.arith.DotProduct;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.Chip;
import java.util.Arrays;

/**
 * Matrix products of singles and halves over full rows, on the host's vector unit.
 *
 * <p>Sums of products of mantissas fit a double exactly. Each PE's share of a dot product is
 * computed in place, and the four planes are then added.
 */
final class HostMatrix {
  private static final int LANES = Chip.PES_PER_L2B;
  private static final int MABS = LANES / Chip.PES_PER_MAB;

  /** The most products that one PE adds to a result. */
  private static final int TERMS = 4;

  /** While c's top bit is at most this far above the grid, a double holds the whole sum. */
  private static final int EXACT_PLACES = 51;

  private static final int EXPONENT = 0x7f80_0000;

  private final Blocks row = new Blocks();
  private final Blocks[] vectors = {new Blocks(), new Blocks(), new Blocks(), new Blocks()};
  private final double[] dots = new double[LANES];
  private final int[] elements = new int[LANES];
  private final int[] least = new int[LANES];

  /** One block in each MAB: the factors of each PE's products, and the exponents in plane 0. */
  private static final class Blocks {
    private final double[][] terms = new double[TERMS][LANES];
    private final int[] exponents = new int[LANES];
  }

  /** Computes the results, or returns false if a block is malformed or has extended halves. */
  boolean multiply(MatrixProduct.Spec spec, MatrixProduct.Operands operands) {
    DotProduct product = spec.product();
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      if (!load(product, operands.vector(), Bus.index(cycle, 0), vectors[cycle], 1)) {
        return false;
      }
    }
    int rowsPerPe = spec.size() / Chip.PES_PER_MAB;
    for (int i = 0; i < spec.size(); i++) {
      if (!load(product, operands.matrix(), 2 * i, row, -1)) {
        return false;
      }
      for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
        double[][] x = row.terms;
        double[][] y = vectors[cycle].terms;
        multiply(x[0], y[0], x[1], y[1], dots);
        if (product.length() != 2 * Chip.PES_PER_MAB) {
          multiplyAdd(x[2], y[2], x[3], y[3], dots);
        }
        addPlanes(dots);
        int word = Bus.index(cycle, i % rowsPerPe);
        finish(
            spec,
            vectors[cycle].exponents,
            operands.addend()[word],
            operands.result()[word],
            i / rowsPerPe * MABS);
      }
    }
    return true;
  }

  /** Takes blocks apart. The two sides of a product have opposite {@code side} signs. */
  private boolean load(DotProduct product, int[][] words, int high, Blocks blocks, int side) {
    FloatFormat format = product.format();
    int mantissaMask = (int) format.mantissa(-1) >> product.droppedBits();
    Arrays.fill(blocks.exponents, 0);
    Arrays.fill(least, format.maxExponent());
    for (int i = 0; i < product.length() / Chip.PES_PER_MAB; i++) {
      int[] word = words[high + i * format.bits() / Integer.SIZE];
      int leftShift = i * format.bits() % Integer.SIZE;
      noteExponents(
          word, leftShift + 1, Integer.SIZE - format.exponentBits(), blocks.exponents, least);
      signed(
          word,
          leftShift,
          Integer.SIZE - format.bits() - leftShift + product.droppedBits(),
          mantissaMask,
          elements);
      widen(elements, blocks.terms[i]);
    }
    int lowBits = product.datapath().lowBits();
    if (lowBits > 0) {
      // The multiplier's error is two more products: of the low parts, and of their signs.
      signed(words[high], 0, 0, (1 << lowBits) - 1, elements);
      for (int i = 0; i < LANES; i++) {
        blocks.terms[1][i] = side * elements[i];
        blocks.terms[2][i] = Integer.signum(elements[i]) << (lowBits - 1);
      }
      Arrays.fill(blocks.terms[3], 0);
    }
    foldExponents(blocks.exponents, least);
    return Arrays.equals(blocks.exponents, 0, MABS, least, 0, MABS);
  }

  private static void noteExponents(
      int[] word, int leftShift, int rightShift, int[] most, int[] least) {
    for (int i = 0; i < LANES; i++) {
      int exponent = (word[i] << leftShift) >>> rightShift;
      most[i] = Math.max(most[i], exponent);
      least[i] = Math.min(least[i], exponent);
    }
  }

  private static void foldExponents(int[] most, int[] least) {
    for (int i = 0; i < MABS; i++) {
      most[i] =
          Math.max(
              Math.max(most[i], most[i + MABS]), Math.max(most[i + 2 * MABS], most[i + 3 * MABS]));
    }
    for (int i = 0; i < MABS; i++) {
      least[i] =
          Math.min(
              Math.min(least[i], least[i + MABS]),
              Math.min(least[i + 2 * MABS], least[i + 3 * MABS]));
    }
  }

  private static void signed(int[] word, int toSign, int toMantissa, int mask, int[] mantissas) {
    for (int i = 0; i < LANES; i++) {
      int negative = (word[i] << toSign) >> 31;
      mantissas[i] = (((word[i] >> toMantissa) & mask) ^ negative) - negative;
    }
  }

  private static void widen(int[] integers, double[] doubles) {
    for (int i = 0; i < LANES; i++) {
      doubles[i] = integers[i];
    }
  }

  private static void multiply(double[] a, double[] b, double[] c, double[] d, double[] sum) {
    for (int i = 0; i < LANES; i++) {
      sum[i] = a[i] * b[i] + c[i] * d[i];
    }
  }

  private static void multiplyAdd(double[] a, double[] b, double[] c, double[] d, double[] sum) {
    for (int i = 0; i < LANES; i++) {
      sum[i] += a[i] * b[i] + c[i] * d[i];
    }
  }

  private static void addPlanes(double[] sum) {
    for (int i = 0; i < MABS; i++) {
      sum[i] += sum[i + MABS] + sum[i + 2 * MABS] + sum[i + 3 * MABS];
    }
  }

  /**
   * Adds c in doubles where that is plainly right: c is whole on the grid and so near it that the
   * sum is exact, and the result is an ordinary number.
   */
  private void finish(
      MatrixProduct.Spec spec, int[] vectorExponents, int[] addends, int[] results, int first) {
    DotProduct product = spec.product();
    Datapath datapath = product.datapath();
    FloatFormat result = spec.result();
    int greatest = product.format().maxExponent();
    int twoBiases = 2 * product.format().bias();
    int leastLead = FloatFormat.SINGLE.mantissaBits() - datapath.gridDepth();
    int lostBits = FloatFormat.DOUBLE.mantissaBits() - result.mantissaBits();
    long rebias = (long) (FloatFormat.DOUBLE.bias() - result.bias()) << result.mantissaBits();
    long leastResult = result.pack(0, 1, 0);
    long infinity = result.infinity(0);
    int signPlace = result.bits() - 1;
    for (int mab = 0; mab < MABS; mab++) {
      int rowExponent = row.exponents[mab];
      int vectorExponent = vectorExponents[mab];
      int power = rowExponent + vectorExponent - twoBiases;
      int c = addends[first + mab];
      int lead = ((c >> 23) & 255) - 127 - power;
      double unit =
          Double.longBitsToDouble((long) (power - 2 * datapath.fractionBits() + 1023) << 52);
      long sum = Double.doubleToRawLongBits(dots[mab] * unit + Float.intBitsToFloat(c));
      long magnitude = FloatFormat.shiftRounding(sum & Long.MAX_VALUE, lostBits) - rebias;
      boolean plain =
          Math.min(rowExponent, vectorExponent) > 0
              && Math.max(rowExponent, vectorExponent) < greatest
              && (c == 0
                  || (lead >= leastLead
                      && lead + datapath.gridDepth() <= EXACT_PLACES
                      && (c & EXPONENT) != 0))
              && magnitude >= leastResult
              && magnitude < infinity;
      results[first + mab] =
          (int)
              (plain
                  ? ((sum >>> 63) << signPlace) | magnitude
                  : product.finish(0, (long) dots[mab], rowExponent, vectorExponent, c, result));
    }
  }
}
