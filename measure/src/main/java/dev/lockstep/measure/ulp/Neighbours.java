package dev.lockstep.measure.ulp;

/**
 * Judges the results for consecutive floats, with far fewer true values than results.
 *
 * <p>Over a short run of floats nearly every function is a parabola, to a tiny part of an ULP. The
 * parabola is laid through three true values and checked against two more. If it fits, and puts the
 * run's errors below the worst so far, the run is done. Any other run is judged value by value, so
 * the worst error that is reported never rests on a parabola.
 */
final class Neighbours {
  static final int RUN = 256;

  /** How well the parabola must fit, in ULP. */
  private static final double TOLERANCE = 0x1p-14;

  /**
   * The checks are near where a parabola is furthest off, and are odd and even for sinpi's sake.
   */
  private static final int[] CHECKS = {53, 202};

  private final Reference reference;
  private final float[] x;
  private final float[] results;
  private final Accuracy found = new Accuracy(Precision.FLOAT);
  private Domain domain = new Domain(Precision.FLOAT, true, true);

  Neighbours(Reference reference, float[] x, float[] results) {
    this.reference = reference;
    this.x = x;
    this.results = results;
  }

  /** Leaves out of the worst error what a device has no floats for. */
  Neighbours within(Domain floats) {
    domain = floats;
    return this;
  }

  /**
   * Judges whole runs. {@code known} is an error that some input, here or not, is known to have.
   */
  Accuracy judge(int from, int to, double known) {
    for (int start = from; start < to; start += RUN) {
      double first = truth(start);
      double error = isFlat(start, first) ? flatError(start) : parabolaError(start, first);
      if (error + 2 * TOLERANCE < Math.max(known, found.worst().error())) {
        found.count(x[start], error, RUN);
        continue;
      }
      for (int i = start; i < start + RUN; i++) {
        Sample sample = sample(i);
        if (domain.covers(sample)) {
          found.add(sample);
        }
      }
    }
    return found;
  }

  private Sample sample(int i) {
    return reference.judge(Precision.FLOAT, x[i], 1, results[i]);
  }

  private double truth(int i) {
    return reference.quick().applyAsDouble(x[i], 1);
  }

  /** Tells whether the truth is NaN, infinite or zero all along the run. */
  private boolean isFlat(int start, double first) {
    return (first == 0 || !Float.isFinite((float) first))
        && Float.compare((float) first, (float) truth(start + CHECKS[0])) == 0
        && Float.compare((float) first, (float) truth(start + CHECKS[1])) == 0
        && Double.compare(first, truth(start + RUN - 1)) == 0;
  }

  /** Returns 0 if all results are right, and otherwise NaN. */
  private double flatError(int start) {
    Sample first = sample(start);
    boolean right = first.error() == 0 && !first.isWrongZero();
    int bits = Float.floatToRawIntBits(results[start]);
    int differences = 0;
    for (int i = start; i < start + RUN; i++) {
      differences |= Float.floatToRawIntBits(results[i]) ^ bits;
    }
    for (int i = start; differences != 0 && i < start + RUN; i++) {
      right &= Float.isNaN(results[i]) && Double.isNaN(first.expected());
    }
    return right ? 0 : Double.NaN;
  }

  /** Returns the largest distance from the parabola, in ULP, or NaN if there is none that fits. */
  private double parabolaError(int start, double first) {
    double last = truth(start + RUN - 1);
    double middleSlope = (truth(start + RUN / 2) - first) / (RUN / 2.0);
    double bend = ((last - first) / (RUN - 1) - middleSlope) / (RUN / 2.0 - 1);
    double slope = middleSlope - bend * (RUN / 2.0);
    double unit = Precision.FLOAT.ulp(first);
    boolean fits = unit == Precision.FLOAT.ulp(last) && first != 0 && first > 0 == last > 0;
    for (int i : CHECKS) {
      fits &= Math.abs(first + i * (slope + i * bend) - truth(start + i)) <= TOLERANCE * unit;
    }
    if (!fits) {
      return Double.NaN;
    }
    // The bits of positive doubles are in their order, with NaN last, and compare faster.
    long furthest = 0;
    double step = 0;
    for (int i = start; i < start + RUN; i++, step++) {
      double distance = Math.abs(results[i] - first - step * (slope + step * bend));
      furthest = Math.max(furthest, Double.doubleToRawLongBits(distance));
    }
    return Double.longBitsToDouble(furthest) / unit;
  }
}
