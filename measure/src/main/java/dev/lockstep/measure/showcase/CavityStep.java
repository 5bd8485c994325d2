package dev.lockstep.measure.showcase;

import dev.lockstep.compiler.run.Grid;
import java.util.Map;
import java.util.Random;

/** One step of the cavity in cavity.cl, by the textbook's formulas, from random populations. */
final class CavityStep {
  private static final int SIDE = 32;
  private static final int PITCH = SIDE + 1;
  private static final int PLANE = 2144;
  private static final int FIRST_LID = 2;
  private static final double RELAXATION = 1.6778524f;

  /** The populations are differences from those at rest, and no larger than this. */
  private static final float LARGEST = 0x1p-6f;

  /** The velocities, each before its opposite. */
  private static final int[][] VELOCITIES = {
    {0, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}, {1, 0}, {-1, 0}, {1, 1}, {-1, -1}
  };

  /** The velocity of the lid's left end, its middle and its right end. */
  private static final double[][] LID = {{0.075, -0.025}, {0.1, 0}, {0.075, 0.025}};

  private CavityStep() {}

  static Exhibit.Trial trial(Random random) {
    float[] before =
        Exhibit.floats(VELOCITIES.length * PLANE, _ -> random.nextFloat(-LARGEST, LARGEST));
    double[] after = Exhibit.doubles(before.length, i -> before[i]);
    short[] materials = new short[PITCH * (PITCH + 2)];
    for (int y = 0; y <= SIDE; y++) {
      for (int x = 0; x < SIDE; x++) {
        int cell = (y + 1) * PITCH + x;
        if (y < SIDE) {
          collide(cell, before, after);
        } else {
          int part = x == 0 ? 0 : x < SIDE - 1 ? 1 : 2;
          materials[cell] = (short) (FIRST_LID + part);
          bounce(cell, LID[part], before, after);
        }
      }
    }
    Object[] arguments = {before, materials, 0};
    return new Exhibit.Trial(Grid.of(SIDE, SIDE + 1), arguments, Map.of(0, after), false);
  }

  /** Returns where a population arrives from. It leaves for the place of its opposite. */
  private static int place(int cell, int i) {
    int[] forth = VELOCITIES[Math.max(0, i - 1)];
    return cell + i * PLANE + (i % 2 == 0 ? forth[0] + forth[1] * PITCH : 0);
  }

  private static int opposite(int i) {
    return i == 0 ? 0 : i % 2 == 0 ? i - 1 : i + 1;
  }

  private static double weight(int i) {
    return 4.0 / 9 / Math.pow(4, Math.abs(VELOCITIES[i][0]) + Math.abs(VELOCITIES[i][1]));
  }

  private static double along(int i, double[] velocity) {
    return VELOCITIES[i][0] * velocity[0] + VELOCITIES[i][1] * velocity[1];
  }

  private static void collide(int cell, float[] before, double[] after) {
    double density = 0;
    double[] u = new double[2];
    for (int i = 0; i < VELOCITIES.length; i++) {
      double population = before[place(cell, i)];
      density += population;
      u[0] += population * VELOCITIES[i][0];
      u[1] += population * VELOCITIES[i][1];
    }
    for (int i = 0; i < VELOCITIES.length; i++) {
      double cu = along(i, u);
      double equilibrium =
          weight(i) * (density + 3 * cu + 4.5 * cu * cu - 1.5 * (u[0] * u[0] + u[1] * u[1]));
      double population = before[place(cell, i)];
      after[place(cell, opposite(i))] = population + RELAXATION * (equilibrium - population);
    }
  }

  private static void bounce(int cell, double[] wall, float[] before, double[] after) {
    after[cell] = 0;
    for (int i = 1; i < VELOCITIES.length; i++) {
      int place = place(cell, opposite(i));
      after[place] = before[place] + 6 * weight(i) * along(i, wall);
    }
  }
}
