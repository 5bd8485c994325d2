package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.BlockFloat;
import dev.lockstep.mncore2.isa.Chip;

/**
 * Converts full rows of singles to block floats on the host's vector unit.
 *
 * <p>Each element needs a shift of its own, which the JIT compiler does not vectorise. Adding a
 * power of two does the same: the sum's mantissa is the element, rounded to that power's last
 * place.
 */
final class HostBlockFloat {
  private static final int LANES = Chip.PES_PER_L2B;
  private static final int MABS = LANES / Chip.PES_PER_MAB;
  private static final int MAGNITUDE = Integer.MAX_VALUE;
  private static final int MANTISSA = 0x007f_ffff;

  /** In this range the power of two is finite, and a denormal rounds to zero as it should. */
  private static final int LEAST_EXPONENT = 32;

  private static final int GREATEST_EXPONENT = 240;

  private final int[] largest = new int[LANES];
  private final int[] exponents = new int[LANES];
  private final FloatLanes powers = new FloatLanes();
  private final FloatLanes sums = new FloatLanes();

  /** Converts a long word, or returns false if a block is too near the ends of the range. */
  boolean convert(
      BlockFloatUnit.Spec spec, int[] high, int[] low, int[] resultHigh, int[] resultLow) {
    BlockFloat conversion = spec.conversion();
    if (!findExponents(conversion, high, spec.blockPerWord() ? high : low)) {
      return false;
    }
    round(conversion, high, resultHigh);
    if (spec.blockPerWord() && !findExponents(conversion, low, low)) {
      return false;
    }
    round(conversion, low, resultLow);
    return true;
  }

  private boolean findExponents(BlockFloat conversion, int[] x, int[] y) {
    int[] most = largest;
    for (int i = 0; i < LANES; i++) {
      most[i] = Math.max(x[i] & MAGNITUDE, y[i] & MAGNITUDE);
    }
    for (int i = 0; i < MABS; i++) {
      most[i] =
          Math.max(
              Math.max(most[i], most[i + MABS]), Math.max(most[i + 2 * MABS], most[i + 3 * MABS]));
    }
    for (int i = 0; i < MABS; i++) {
      int exponent = conversion.blockExponent(most[i]);
      if (most[i] != 0 && (exponent < LEAST_EXPONENT || exponent > GREATEST_EXPONENT)) {
        return false;
      }
      exponents[i] = exponent << 23;
      most[i] = (exponent + 1 + conversion.droppedBits()) << 23;
    }
    for (int plane = MABS; plane < LANES; plane += MABS) {
      System.arraycopy(exponents, 0, exponents, plane, MABS);
      System.arraycopy(most, 0, most, plane, MABS);
    }
    powers.load(most);
    return true;
  }

  private void round(BlockFloat conversion, int[] x, int[] result) {
    float[] sum = sums.load(x);
    float[] power = powers.values;
    for (int i = 0; i < LANES; i++) {
      sum[i] = Math.abs(sum[i]) + power[i];
    }
    sums.store(result, LANES);
    int[] exponent = exponents;
    int zeroBits = conversion.droppedBits();
    for (int i = 0; i < LANES; i++) {
      result[i] = (x[i] & ~MAGNITUDE) | exponent[i] | ((result[i] & MANTISSA) << zeroBits);
    }
  }
}
