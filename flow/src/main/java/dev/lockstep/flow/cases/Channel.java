package dev.lockstep.flow.cases;

import dev.lockstep.flow.Geometry;
import dev.lockstep.flow.Material;
import dev.lockstep.flow.Size;
import dev.lockstep.flow.Vector;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A channel along x, or in 3-D a duct, from an inlet with a parabolic profile to an outlet. In 3-D
 * its obstacles reach from wall to wall along z.
 */
final class Channel {
  /** A duct's profile has this many levels, so that a large one's cells share their materials. */
  private static final int LEVELS = 60_000;

  private Channel() {}

  static Geometry geometry(Parameters given, @Nullable Mask mask) {
    Size size = given.size();
    Geometry geometry = new Geometry(size);
    if (mask != null) {
      geometry.fill(mask.solidsIn(size), Material.OBSTACLE);
    }
    Material outlet = new Material.Outlet(new Vector(1, 0, 0), 1);
    new Size(1, size.y(), size.z())
        .forEach(
            (_, y, z) -> {
              if (geometry.isFluid(0, y, z)) {
                geometry.set(
                    -1, y, z, new Material.Wall("inlet", inflow(size, given.speed(), y, z)));
              }
              if (geometry.isFluid(size.x() - 1, y, z)) {
                geometry.set(size.x(), y, z, outlet);
              }
            });
    return geometry;
  }

  /**
   * Returns the length in the Reynolds number: the height that obstacles block, or with none, all.
   */
  static long length(Geometry geometry) {
    Size size = geometry.size();
    long blocked =
        IntStream.range(0, size.y())
            .filter(y -> IntStream.range(0, size.x()).anyMatch(x -> !geometry.isFluid(x, y, 0)))
            .count();
    return blocked > 0 ? blocked : size.y();
  }

  static Vector inflow(Size size, double mean, int y, int z) {
    double shape = parabola(y, size.y()) * parabola(z, size.z());
    return new Vector(
        mean * (size.z() == 1 ? 1.5 * shape : 2.25 * Math.rint(LEVELS * shape) / LEVELS), 0, 0);
  }

  /** It is 1 in the middle. */
  private static double parabola(int cell, int cells) {
    return 4 * (cell + 0.5) * (cells - cell - 0.5) / ((double) cells * cells);
  }
}
