package dev.lockstep.flow;

/**
 * Measures how much a flow changes in each {@link Setup#crossing}. It watches an even net of cells,
 * since a copy of the whole field would add a quarter to the memory.
 */
final class Steadiness {
  private static final int MOST_CELLS = 1 << 14;

  private final Setup setup;
  private final Size net;

  /** The net's velocities at the last look. */
  final double[] last;

  /** The greatest change of a velocity between the last two looks, over the setup's speed. */
  double change = Double.POSITIVE_INFINITY;

  Steadiness(Setup setup) {
    this.setup = setup;
    Size size = setup.size();
    int most = (int) Math.round(Math.pow(MOST_CELLS, 1.0 / size.lattice().dimensions()));
    net = new Size(Math.min(size.x(), most), Math.min(size.y(), most), Math.min(size.z(), most));
    last = new double[3 * (int) net.cells()];
  }

  private int place(int axis, int knot) {
    return (int) ((knot + 0.5) * setup.size().along(axis) / net.along(axis));
  }

  void look(Flow flow) {
    change = 0;
    Box knots = Box.of(net);
    knots.forEach(
        (x, y, z) -> {
          Vector now = flow.velocity(place(0, x), place(1, y), place(2, z));
          for (int axis = 0, at = 3 * knots.index(x, y, z); axis < 3; axis++, at++) {
            change = Math.max(change, Math.abs(now.along(axis) - last[at]) / setup.speed());
            last[at] = now.along(axis);
          }
        });
  }
}
