package dev.lockstep.measure.ulp;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/**
 * The arguments of a sampled measurement: every pair of special values, then seeded random ones.
 */
final class Inputs {
  private static final long SEED = 1;
  private static final int KINDS = 5;

  private final Reference reference;
  private final Precision precision;
  private final double[] special;
  private final int fixed;
  private final SplittableRandom generator = new SplittableRandom(SEED);
  private int given;

  Inputs(Reference reference, Precision precision) {
    this.reference = reference;
    this.precision = precision;
    double largest = precision.largest();
    double infinity = Double.POSITIVE_INFINITY;
    special =
        DoubleStream.concat(
                DoubleStream.of(0, precision.ulp(0), precision.smallestNormal(), 0.5, 1, 1.5, 2, 3)
                    .flatMap(size -> DoubleStream.of(size, -size)),
                DoubleStream.of(largest, -largest, infinity, -infinity, Double.NaN))
            .toArray();
    fixed = special.length * (reference.operands().count() == 1 ? 1 : special.length);
  }

  /** Returns how many come before the random ones. */
  int fixed() {
    return fixed;
  }

  /** Fills two arrays with the next arguments. */
  void next(double[] x, double[] y) {
    for (int i = 0; i < x.length; i++, given++) {
      x[i] =
          given < fixed ? special[given % special.length] : draw(reference, precision, generator);
      double second =
          given < fixed ? special[given / special.length] : draw(reference, precision, generator);
      y[i] =
          switch (reference.operands()) {
            case X -> 1;
            case X_Y -> second;
            case X_INT -> precision.round((int) Math.clamp(second, -0x1p31, 0x1p30) + 0.0);
          };
    }
  }

  /** Errors gather in different places, so the draws are of several kinds. */
  private static double draw(Reference reference, Precision precision, SplittableRandom random) {
    double signed = random.nextDouble(1, 2) * (random.nextBoolean() ? 1 : -1);
    return precision.round(
        switch (random.nextInt(KINDS)) {
          case 0 -> precision.anyBits(random);
          case 1 -> Math.scalb(signed, random.nextInt(-12, 20));
          case 2 -> 1 + Math.scalb(signed, random.nextInt(-20, 0));
          default -> random.nextDouble(reference.from(), reference.to());
        });
  }
}
