package dev.lockstep.flow;

import java.util.DoubleSummaryStatistics;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The links from the fluid into some walls. */
public final class Surface {
  private final Flow flow;
  private final Populations populations;
  private final Lattice lattice;

  /** The places of the walls' cells that touch fluid, as x, y and z in turn. */
  private final int[] places;

  /** Something to do with what has reached a wall, with a velocity, from the fluid. */
  private interface Arrival {
    void take(Material.Wall wall, Vector velocity, double weight, double population);
  }

  Surface(Flow flow, Predicate<Material.Wall> belongs) {
    this.flow = flow;
    populations = flow.stepper().populations;
    lattice = populations.layout.lattice();
    Geometry geometry = flow.setup().geometry();
    IntStream.Builder found = IntStream.builder();
    boolean any =
        geometry.materials().stream()
            .anyMatch(m -> m instanceof Material.Wall wall && belongs.test(wall));
    (any ? geometry.whole() : new Box(0, 0, 0, 0, 0, 0))
        .forEach(
            (x, y, z) -> {
              if (!geometry.isFluid(x, y, z)
                  && geometry.at(x, y, z) instanceof Material.Wall wall
                  && belongs.test(wall)
                  && arrivals(x, y, z, (_, _, _, _) -> {})) {
                found.add(x).add(y).add(z);
              }
            });
    places = found.build().toArray();
  }

  /** Visits the links of a wall's cell that come from fluid, and tells whether there are any. */
  private boolean arrivals(int x, int y, int z, Arrival arrival) {
    Geometry geometry = flow.setup().geometry();
    int cell = populations.layout.stored().index(x, y, z);
    boolean any = false;
    for (int pair = 0; pair < lattice.pairCount(); pair++) {
      Lattice.Pair link = lattice.pair(pair);
      for (int sign = 1; sign >= -1; sign -= 2) {
        if (geometry.isFluid(x - sign * link.x(), y - sign * link.y(), z - sign * link.z())) {
          any = true;
          arrival.take(
              (Material.Wall) geometry.at(x, y, z),
              link.vector().times(sign),
              link.weight(),
              populations.incoming(pair, sign > 0, cell));
        }
      }
    }
    return any;
  }

  private void forEach(Arrival arrival) {
    flow.check();
    for (int i = 0; i < places.length; i += 3) {
      arrivals(places[i], places[i + 1], places[i + 2], arrival);
    }
  }

  public boolean isEmpty() {
    return places.length == 0;
  }

  /**
   * Returns the force of the fluid on it now, by the momentum that the links exchange. A surface
   * that is not closed has the pressure at density 1 behind it.
   */
  public Vector force() {
    Vector[] sum = {Vector.ZERO};
    forEach(
        (wall, velocity, weight, population) ->
            sum[0] =
                sum[0].plus(
                    velocity.times(2 * population - 6 * weight * velocity.dot(wall.velocity()))));
    return sum[0];
  }

  double mass() {
    DoubleSummaryStatistics sum = new DoubleSummaryStatistics();
    forEach((_, _, _, population) -> sum.accept(population));
    return sum.getSum();
  }
}
