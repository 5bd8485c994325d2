package dev.lockstep.flow;

/** What a cell is made of. */
public sealed interface Material {
  Material FLUID = new Fluid();

  /** A wall at rest, like the one around every geometry. */
  Material WALL = new Wall("wall", Vector.ZERO);

  /** A wall at rest whose drag and lift are of interest. */
  Wall OBSTACLE = new Wall("obstacle", Vector.ZERO);

  /** The fluid. */
  record Fluid() implements Material {}

  /**
   * A solid whose surface has a velocity. One that points into the fluid makes an inlet.
   *
   * @param name what {@link Flow#surface} knows it by
   */
  record Wall(String name, Vector velocity) implements Material {}

  /**
   * Lets fluid leave or enter at a fixed density. It belongs on a face of the geometry.
   *
   * @param normal of length 1, along an axis, and out of the geometry
   */
  record Outlet(Vector normal, double density) implements Material {
    public Outlet {
      double sum = Math.abs(normal.x()) + Math.abs(normal.y()) + Math.abs(normal.z());
      if (sum != 1 || normal.length() != 1 || !(density > 0 && density < 2)) {
        throw Refusal.of(
            "geometry", "an outlet needs a unit normal along an axis, and a density near 1");
      }
    }
  }
}
