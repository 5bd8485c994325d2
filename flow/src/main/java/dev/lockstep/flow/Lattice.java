package dev.lockstep.flow;

import java.util.ArrayList;
import java.util.List;

/**
 * A set of velocities with their weights. Everything else, the kernel included, is derived from it.
 */
public enum Lattice {
  D2Q9(2, 36, 16, 4, 1),
  D3Q19(3, 36, 12, 2, 1);

  private final int dimensions;
  private final double restWeight;

  @SuppressWarnings("ImmutableEnumChecker") // It comes from List.copyOf.
  private final List<Pair> pairs;

  /** A velocity and its opposite. The first of its components that is not zero is 1. */
  record Pair(int x, int y, int z, double weight) {
    int along(int axis) {
      return axis == 0 ? x : axis == 1 ? y : z;
    }

    Vector vector() {
      return new Vector(x, y, z);
    }
  }

  /** Takes the weights of the velocities that move along no axis, one, and so on. */
  Lattice(int dimensions, double denominator, int... weights) {
    this.dimensions = dimensions;
    restWeight = weights[0] / denominator;
    List<Pair> found = new ArrayList<>();
    // In balanced ternary, the positive numbers are those whose first digit that is not 0 is 1.
    for (int number = 1; number <= 13; number++) {
      int x = (number + 13) / 9 - 1;
      int y = (number + 13) / 3 % 3 - 1;
      int z = (number + 13) % 3 - 1;
      int moves = x * x + y * y + z * z;
      if (moves < weights.length && (dimensions == 3 || z == 0)) {
        found.add(new Pair(x, y, z, weights[moves] / denominator));
      }
    }
    pairs = List.copyOf(found);
  }

  public int dimensions() {
    return dimensions;
  }

  /** Returns the number of velocities, and so of populations in a cell. */
  public int velocities() {
    return 2 * pairs.size() + 1;
  }

  double restWeight() {
    return restWeight;
  }

  int pairCount() {
    return pairs.size();
  }

  Pair pair(int number) {
    return pairs.get(number);
  }
}
