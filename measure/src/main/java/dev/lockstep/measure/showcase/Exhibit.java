package dev.lockstep.measure.showcase;

import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.Targets;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The showcase kernels, each with seeded inputs and with true results that are worked out here in
 * doubles, by other formulas where there are any. docs/showcase.md derives the tolerances.
 */
public enum Exhibit {
  HSV(10, Exhibit::hsv),
  EXP2(3, Exhibit::exp2),
  TRANSPOSE(0, Exhibit::transpose),
  RESIDUAL(0, Exhibit::residual),
  CAVITY(5, CavityStep::trial);

  private static final int SIDE = 64;
  private static final int ITEMS = SIDE * SIDE;

  /** OpenCL lets a driver's exp2 be 3 ULP off, and an ULP is up to two roundings. */
  private static final int DRIVER_EXP2 = 6;

  /**
   * A launch, and what it should write.
   *
   * @param expected by the index of the argument
   * @param relative whether errors count against each true value, and not against 1
   */
  record Trial(Grid grid, Object[] arguments, Map<Integer, double[]> expected, boolean relative) {}

  private final int roundings;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
  private final Function<Random, Trial> trial;

  Exhibit(int roundings, Function<Random, Trial> trial) {
    this.roundings = roundings;
    this.trial = trial;
  }

  /** Returns the name of its file, without {@code .cl}. */
  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }

  Trial trial() {
    return trial.apply(new Random(1));
  }

  /** Returns the error that is allowed on a target. */
  double tolerance(Targets target) {
    double rounding =
        switch (target) {
          case VC4 -> 0x1p-23;
          case MNCORE2 -> 0x1p-24 + 0x1p-36;
          default -> 0x1p-24;
        };
    return rounding * ((this == EXP2 && target == Targets.OPENCL) ? DRIVER_EXP2 : roundings);
  }

  static float[] floats(int count, IntToDoubleFunction element) {
    float[] numbers = new float[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = (float) element.applyAsDouble(i);
    }
    return numbers;
  }

  static double[] doubles(int count, IntToDoubleFunction element) {
    return IntStream.range(0, count).mapToDouble(element).toArray();
  }

  /** The first colours are greys and lie on the borders between the cases. */
  private static Trial hsv(Random random) {
    float[] hsv = floats(3 * ITEMS, _ -> random.nextFloat());
    for (int i = 0; i < 12; i++) {
      hsv[3 * i] = i % 6 / 6f;
      hsv[3 * i + 1] = i < 6 ? 0 : 1;
    }
    double[] rgb =
        doubles(
            hsv.length,
            i -> {
              int colour = i - i % 3;
              double k = (5 - 2 * (i % 3) + 6.0 * hsv[colour]) % 6;
              return hsv[colour + 2] * (1 - hsv[colour + 1] * Math.clamp(Math.min(k, 4 - k), 0, 1));
            });
    return new Trial(
        Grid.of(ITEMS), new Object[] {hsv, new float[hsv.length]}, Map.of(1, rgb), false);
  }

  private static Trial exp2(Random random) {
    float[] x = floats(ITEMS, _ -> random.nextFloat(-20, 20));
    double[] y = doubles(ITEMS, i -> Math.pow(2, x[i]));
    return new Trial(Grid.of(ITEMS), new Object[] {x, new float[ITEMS]}, Map.of(1, y), true);
  }

  private static Trial transpose(Random random) {
    float[] in = floats(ITEMS, _ -> random.nextFloat());
    double[] out = doubles(ITEMS, i -> in[i % SIDE * SIDE + i / SIDE]);
    return new Trial(
        Grid.of(SIDE, SIDE), new Object[] {in, new float[ITEMS]}, Map.of(1, out), false);
  }

  private static Trial residual(Random random) {
    int[] sizes = {4 * ITEMS, 4 * ITEMS, 2 * ITEMS, 2 * ITEMS};
    int[][] frames =
        IntStream.of(sizes)
            .mapToObj(size -> random.ints(size, 0, 256).toArray())
            .toArray(int[][]::new);
    Object[] arguments = {
      frames[0], frames[1], frames[2], frames[3], new int[sizes[0]], new int[sizes[2]]
    };
    Map<Integer, double[]> differences =
        Map.of(
            4, doubles(sizes[0], i -> frames[0][i] - frames[1][i]),
            5, doubles(sizes[2], i -> frames[2][i] - frames[3][i]));
    return new Trial(Grid.of(ITEMS), arguments, differences, false);
  }
}
