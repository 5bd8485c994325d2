package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.arith.Reducer;
import dev.lockstep.mncore2.isa.Chip;
import java.util.Arrays;

/**
 * The reduction network's sum of singles on the host's vector unit.
 *
 * <p>Adding a term to a large power of two, in doubles, rounds it to that power's last place. With
 * the right power that is the network's alignment, and the sum of such terms is exact.
 */
final class HostSum {
  private static final int LANES = Chip.PES_PER_L2B;
  private static final int EXPONENT = 0x7f80_0000;

  /** For a largest exponent in this range, denormal terms vanish and the sum is a normal number. */
  private static final int LEAST_EXPONENT = 32 << 23;

  private static final int GREATEST_EXPONENT = 250 << 23;

  /** Takes the largest term's power of two to where doubles have just the guard bits more. */
  private static final double ALIGNER =
      Math.scalb(
          1.5,
          FloatFormat.DOUBLE.mantissaBits()
              - FloatFormat.SINGLE.mantissaBits()
              - Reducer.GUARD_BITS);

  private final int[][] terms = new int[Chip.L1BS_PER_L2B][LANES];
  private final int[] largest = new int[LANES];
  private final int[] sums = new int[LANES];
  private final double[] aligners = new double[LANES];
  private final double[] totals = new double[LANES];
  private final FloatLanes floats = new FloatLanes();

  /** Where the first input of each result of a batch lies. */
  private final int[] firsts = new int[LANES / 2];

  /** Does what {@link ReductionNetwork#fold} does. */
  void fold(Reducer reducer, long[] values, int groups, int run) {
    int count = 0;
    for (int group = 0, done = 0; group < groups; group++) {
      for (int offset = 0; offset < run; offset++) {
        firsts[count++] = group * reducer.fanIn() * run + offset;
        if (count == firsts.length || done + count == groups * run) {
          batch(reducer, values, run, count, done);
          done += count;
          count = 0;
        }
      }
    }
  }

  private void batch(Reducer reducer, long[] values, int run, int count, int target) {
    int n = 2 * count;
    Arrays.fill(largest, 0, n, 0);
    for (int input = 0; input < reducer.fanIn(); input++) {
      gather(values, input * run, count, terms[input]);
      keepLargest(terms[input], largest, n);
    }
    floats.load(largest, n);
    start(floats.values, aligners, totals, n);
    for (int input = 0; input < reducer.fanIn(); input++) {
      floats.load(terms[input], n);
      accumulate(floats.values, totals, aligners, n);
    }
    finish(totals, floats.values, n);
    floats.store(sums, n);
    for (int i = 0; i < count; i++) {
      int high = sum(reducer, values, run, i, i);
      values[target + i] = Kernel.join(high, sum(reducer, values, run, i, count + i));
    }
  }

  private int sum(Reducer reducer, long[] values, int run, int result, int lane) {
    if (largest[lane] >= LEAST_EXPONENT && largest[lane] <= GREATEST_EXPONENT) {
      return sums[lane];
    }
    int shift = lane == result ? Integer.SIZE : 0;
    return largest[lane] == 0 ? 0 : (int) reducer.reduce(values, firsts[result], run, shift);
  }

  private void gather(long[] values, int offset, int count, int[] lanes) {
    for (int i = 0; i < count; i++) {
      long value = values[firsts[i] + offset];
      lanes[i] = (int) (value >>> Integer.SIZE);
      lanes[count + i] = (int) value;
    }
  }

  private static void keepLargest(int[] term, int[] largest, int n) {
    for (int i = 0; i < n; i++) {
      largest[i] = Math.max(largest[i], term[i] & EXPONENT);
    }
  }

  private static void start(float[] powers, double[] aligners, double[] totals, int n) {
    for (int i = 0; i < n; i++) {
      aligners[i] = powers[i] * ALIGNER;
    }
    Arrays.fill(totals, 0, n, 0);
  }

  private static void accumulate(float[] term, double[] totals, double[] aligners, int n) {
    for (int i = 0; i < n; i++) {
      totals[i] += term[i] + aligners[i] - aligners[i];
    }
  }

  private static void finish(double[] totals, float[] sums, int n) {
    for (int i = 0; i < n; i++) {
      sums[i] = (float) totals[i];
    }
  }
}
