package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.Datapath;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.Chip;
import java.util.Arrays;

/**
 * Single-precision multiply-adds on the host's vector unit, with a list of the lanes where the
 * result might not be MN-Core 2's. The caller redoes those with {@link Datapath}.
 *
 * <p>The two machines differ in the treatment of tiny and huge values, and by an error far below
 * the last place, which matters only next to a rounding boundary. So about one lane in a thousand
 * is in doubt. The work is done in small passes because the JIT compiler vectorises only those.
 */
final class HostFma {
  /** Below this the passes cost more than they save. */
  static final int MIN_LANES = 32;

  private static final int LANES = Chip.PES_PER_L2B;
  private static final int MAGNITUDE = Integer.MAX_VALUE;
  private static final int EXPONENT = 0x7f80_0000;
  private static final int LEAST_NORMAL = 0x0080_0000;
  private static final int ONE = 0x3f80_0000;

  /** From here up, 2^-80, no term of the error estimate underflows. */
  private static final int LEAST_TRUSTED = ONE - 80 * LEAST_NORMAL;

  private static final int[] NO_DOUBTS = new int[LANES];

  private final FloatLanes a = new FloatLanes();
  private final FloatLanes b = new FloatLanes();
  private final FloatLanes c = new FloatLanes();
  private final FloatLanes sum = new FloatLanes();
  private final FloatLanes slack = new FloatLanes();

  /** Negative in the lanes that are in doubt, and 0 in the others. */
  private final int[] doubts = new int[LANES];

  private final int[] inexact = new int[LANES];

  /** With no product, the hardware's adder rounds just as the host's does. */
  void add(int[] x, int[] y, int[] z) {
    int n = z.length;
    plus(a.load(x), c.load(y), sum.values, n);
    sum.store(z, n);
    outOfRange(z, doubts, n);
    orDenormal(x, y, doubts, n);
  }

  void fma(Datapath datapath, int[] x, int[] y, int[] addend, int[] z) {
    int n = z.length;
    float[] left = a.load(x);
    float[] right = b.load(y);
    fused(left, right, c.load(addend), sum.values, n);
    sum.store(z, n);
    roundingError(left, right, c.values, sum.values, slack.values, n);
    // The omitted product and the cut addend together stay under this share of the product.
    float tolerance = Math.scalb(2f, datapath.lowBits() - datapath.gridDepth());
    movement(left, right, sum.values, tolerance, slack.values, n);
    slack.store(doubts, n);
    int mantissaBits = FloatFormat.SINGLE.mantissaBits();
    distances(x, y, addend, inexact, n);
    keepIfInexact(x, y, addend, inexact, datapath.gridDepth() - mantissaBits, doubts, n);
    orDropped(inexact, datapath.dropDistance(), doubts, n);
    orDenormal(x, y, doubts, n);
    outOfRange(z, inexact, n);
    orDenormalOrMarked(addend, inexact, doubts, n);
  }

  /** Rounds the results on to halves. Rounding twice is wrong only at an exact tie. */
  void narrow(int[] z) {
    for (int i = 0; i < z.length; i++) {
      int exponent = (z[i] & EXPONENT) >> 23;
      int outside = -exponent & ((exponent - 97) | (157 - exponent));
      doubts[i] |= ((((z[i] ^ 0x2000) & 0x3fff) - 1) | outside) & Integer.MIN_VALUE;
    }
    for (int i = 0; i < z.length; i++) {
      int magnitude = z[i] & MAGNITUDE;
      z[i] =
          (((z[i] >>> 16) & 0x8000) | (((magnitude + 0x2000) >> 14) - (96 << 9)))
              & (-magnitude >> 31);
    }
  }

  /** Returns the first lane in doubt from {@code from} on, or -1. */
  int nextDoubtful(int from, int n) {
    if (from < n && doubts[from] != 0) {
      return from;
    }
    int offset = Arrays.mismatch(doubts, from, n, NO_DOUBTS, from, n);
    return offset < 0 ? -1 : from + offset;
  }

  /** Adding 0 turns -0 into +0. */
  private static void plus(float[] x, float[] y, float[] z, int n) {
    for (int i = 0; i < n; i++) {
      z[i] = x[i] + y[i] + 0f;
    }
  }

  private static void fused(float[] x, float[] y, float[] addend, float[] z, int n) {
    for (int i = 0; i < n; i++) {
      z[i] = Math.fma(x[i], y[i], addend[i]) + 0f;
    }
  }

  /** Finds how far z is from the exact result, through Knuth's two-sum of the addend and -z. */
  private static void roundingError(
      float[] x, float[] y, float[] addend, float[] z, float[] error, int n) {
    for (int i = 0; i < n; i++) {
      float difference = addend[i] - z[i];
      float taken = difference - addend[i];
      float lost = addend[i] - (difference - taken) - (z[i] + taken);
      error[i] = Math.fma(x[i], y[i], difference) + lost;
    }
  }

  /** Replaces each error by how far z moves under it and the hardware's own, which is mostly 0. */
  private static void movement(
      float[] x, float[] y, float[] z, float tolerance, float[] error, int n) {
    for (int i = 0; i < n; i++) {
      float bound = Math.fma(Math.abs(x[i] * y[i]), tolerance, Math.abs(error[i]) * (1 + 0x1p-21f));
      error[i] = Math.abs(z[i]) - (Math.abs(z[i]) - bound);
    }
  }

  /** Finds how far the addend's exponent is above the product's. */
  private static void distances(int[] x, int[] y, int[] addend, int[] distance, int n) {
    for (int i = 0; i < n; i++) {
      distance[i] = ((addend[i] >> 23) & 255) - ((x[i] >> 23) & 255) - ((y[i] >> 23) & 255) + 127;
    }
  }

  /** A movement counts only where the hardware omits a product or cuts the addend. */
  private static void keepIfInexact(
      int[] x, int[] y, int[] addend, int[] distance, int uncutDepth, int[] doubts, int n) {
    for (int i = 0; i < n; i++) {
      int omits = -(x[i] & 31) & -(y[i] & 31);
      int cuts = (distance[i] + uncutDepth) & -(addend[i] & MAGNITUDE);
      doubts[i] = -(doubts[i] & MAGNITUDE) & (omits | cuts) & Integer.MIN_VALUE;
    }
  }

  /** Any further below the addend, the product is lost on the host too. */
  private static void orDropped(int[] distance, int dropDistance, int[] doubts, int n) {
    for (int i = 0; i < n; i++) {
      doubts[i] |= (((distance[i] ^ dropDistance) & MAGNITUDE) - 1) & Integer.MIN_VALUE;
    }
  }

  private static int denormal(int bits) {
    return ((bits & MAGNITUDE) - LEAST_NORMAL) & -(bits & MAGNITUDE);
  }

  private static void orDenormal(int[] x, int[] y, int[] doubts, int n) {
    for (int i = 0; i < n; i++) {
      doubts[i] |= (denormal(x[i]) | denormal(y[i])) & Integer.MIN_VALUE;
    }
  }

  private static void orDenormalOrMarked(int[] x, int[] marks, int[] doubts, int n) {
    for (int i = 0; i < n; i++) {
      doubts[i] |= (denormal(x[i]) & Integer.MIN_VALUE) | marks[i];
    }
  }

  /** Marks results that are tiny, infinite or not a number. */
  private static void outOfRange(int[] z, int[] marks, int n) {
    for (int i = 0; i < n; i++) {
      int magnitude = z[i] & MAGNITUDE;
      marks[i] =
          (((magnitude - LEAST_TRUSTED) & -magnitude) | (EXPONENT - 1 - magnitude))
              & Integer.MIN_VALUE;
    }
  }
}
