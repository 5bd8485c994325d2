package dev.lockstep.flow;

import dev.lockstep.core.InputException;

/**
 * A flow's physics, in cells and steps. The fluid's density is 1.
 *
 * @param geometry must not change once a flow has started with it
 * @param length the length in the Reynolds number, and the unit of length in output files
 * @param speed the speed in it, and the unit of velocity in output files
 */
public record Setup(
    String name,
    Geometry geometry,
    double reynolds,
    double length,
    double speed,
    Collision collision,
    Precision precision) {
  /** The fastest wall. Sound travels at 0.577. */
  public static final double MOST_SPEED = 0.4;

  /**
   * From this Reynolds number of one cell, every cavity tried that had 64 cells or more diverged.
   */
  public static final double MOST_CELL_REYNOLDS = 100;

  /** Up to this one it was always stable. */
  private static final double SAFE_CELL_REYNOLDS = 10;

  /** Checks that it could be stable, and throws an {@link InputException} with the cure if not. */
  public Setup {
    if (!(reynolds > 0 && length > 0 && speed > 0 && Double.isFinite(reynolds + length + speed))) {
      throw Refusal.of("parameters", "the Reynolds number, length and speed must be above 0");
    }
    double fastest = speed;
    for (Material material : geometry.materials()) {
      fastest =
          material instanceof Material.Wall wall
              ? Math.max(fastest, wall.velocity().length())
              : fastest;
    }
    if (!(fastest <= MOST_SPEED)) {
      throw Refusal.of(
          "unstable",
          "a speed of %s cells a step is too near that of sound, 0.577"
              .formatted(Figures.brief(fastest)),
          "keep every speed below " + MOST_SPEED + "; 0.1 is usual");
    }
    if (reynolds / length >= MOST_CELL_REYNOLDS) {
      throw Refusal.of(
          "unstable",
          "Re %s cannot be stable on %s cells: each would have Re %s, and must have less than %s"
              .formatted(
                  Figures.brief(reynolds),
                  Figures.brief(length),
                  Figures.brief(reynolds / length),
                  Figures.brief(MOST_CELL_REYNOLDS)),
          cure(reynolds, length));
    }
  }

  private static String cure(double reynolds, double length) {
    return "make the lattice %s times as wide, or lower Re to %s"
        .formatted(
            Figures.brief(reynolds / length / SAFE_CELL_REYNOLDS),
            Figures.brief(SAFE_CELL_REYNOLDS * length));
  }

  /** Says what to change if it diverges. */
  String cure() {
    return reynolds / length > SAFE_CELL_REYNOLDS
        ? cure(reynolds, length)
        : "lower the speed or the Reynolds number, or widen the narrowest gaps";
  }

  public double viscosity() {
    return speed * length / reynolds;
  }

  public double relaxationTime() {
    return 1 / Collision.evenRate(viscosity());
  }

  public Size size() {
    return geometry.size();
  }

  /** Returns the steps that the speed needs for the longest side, made even. */
  public long crossing() {
    return 2 * (long) Math.ceil(Math.max(size().x(), Math.max(size().y(), size().z())) / speed / 2);
  }
}
