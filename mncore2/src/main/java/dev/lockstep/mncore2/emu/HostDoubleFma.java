package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.Datapath;
import dev.lockstep.mncore2.arith.FloatFormat;

/** {@link HostFma}'s method for doubles, one lane at a time. */
final class HostDoubleFma {
  /** A NaN, which is never a result. */
  static final long DOUBTFUL = -1;

  private static final Datapath DATAPATH = Datapath.VECTOR_DOUBLE;
  private static final FloatFormat FORMAT = FloatFormat.DOUBLE;
  private static final double TOLERANCE =
      Math.scalb(2.0, DATAPATH.lowBits() - DATAPATH.gridDepth());

  private HostDoubleFma() {}

  /** Returns MN-Core 2's a times b plus c, or {@link #DOUBTFUL} if the host's might differ. */
  static long fma(long a, long b, long c) {
    if (!isModerate(a) || !isModerate(b) || !isModerate(c)) {
      return DOUBTFUL;
    }
    double x = Double.longBitsToDouble(a);
    double y = Double.longBitsToDouble(b);
    double addend = Double.longBitsToDouble(c);
    double z = Math.fma(x, y, addend) + 0.0;
    if (x == 0 || b == FORMAT.one()) {
      return Double.doubleToRawLongBits(z);
    }
    double difference = addend - z;
    double taken = difference - addend;
    double error = Math.fma(x, y, difference) + (addend - (difference - taken) - (z + taken));
    double bound = Math.abs(x * y) * TOLERANCE + Math.abs(error) * (1 + 0x1p-50);
    int distance = FORMAT.exponent(c) - FORMAT.exponent(a) - FORMAT.exponent(b) + FORMAT.bias();
    boolean safe = Math.abs(z) - bound == Math.abs(z) && distance != DATAPATH.dropDistance();
    return safe ? Double.doubleToRawLongBits(z) : DOUBTFUL;
  }

  /**
   * Tells whether a value is zero, or so far from the ends of the range that no product leaves it.
   */
  private static boolean isModerate(long bits) {
    return Math.abs(FORMAT.exponent(bits) - FORMAT.bias()) < 400 || FORMAT.magnitude(bits) == 0;
  }
}
