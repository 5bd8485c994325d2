package dev.lockstep.measure.ulp;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/**
 * The arguments of a sampled measurement: every pair of special values, then seeded random ones.
 */
record Inputs(double[] x, double[] y) {
  private static final long SEED = 1;
  private static final int KINDS = 5;

  static Inputs of(Reference reference, Precision precision, int random) {
    double[] special =
        DoubleStream.of(0, precision.ulp(0), precision.smallestNormal(), 0.5, 1, 1.5, 2, 3)
            .flatMap(size -> DoubleStream.of(size, -size))
            .toArray();
    double largest = precision.largest();
    double infinity = Double.POSITIVE_INFINITY;
    special =
        DoubleStream.concat(
                DoubleStream.of(special),
                DoubleStream.of(largest, -largest, infinity, -infinity, Double.NaN))
            .toArray();
    int fixed = special.length * (reference.operands().count() == 1 ? 1 : special.length);
    double[] x = new double[fixed + random];
    double[] y = new double[x.length];
    SplittableRandom generator = new SplittableRandom(SEED);
    for (int i = 0; i < x.length; i++) {
      x[i] = i < fixed ? special[i % special.length] : draw(reference, precision, generator);
      double second =
          i < fixed ? special[i / special.length] : draw(reference, precision, generator);
      y[i] =
          switch (reference.operands()) {
            case X -> 1;
            case X_Y -> second;
            case X_INT -> precision.round((int) Math.clamp(second, -0x1p31, 0x1p30) + 0.0);
          };
    }
    return new Inputs(x, y);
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
