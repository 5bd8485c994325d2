package dev.lockstep.flow.output;

import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Material;
import dev.lockstep.flow.Setup;
import dev.lockstep.flow.Surface;
import dev.lockstep.flow.Vector;
import java.io.IOException;
import java.io.Writer;

/** The force on a flow's {@link Material#OBSTACLE}s, now and over time. */
public final class Forces {
  /** Vortices are shed about every five times that the flow passes an obstacle. */
  private static final int ROWS_A_PASSING = 10;

  private final Flow flow;
  private final Surface surface;
  private final StringBuilder rows = new StringBuilder("step,time,drag,lift\n");

  public Forces(Flow flow) {
    this.flow = flow;
    surface = flow.surface(Material.OBSTACLE.name());
  }

  public boolean hasObstacles() {
    return !surface.isEmpty();
  }

  /** Returns it in cells and steps. */
  public Vector force() {
    return surface.force();
  }

  /**
   * Returns the coefficient of drag along x, and of lift along y. The area is the setup's length by
   * the depth.
   */
  public Vector coefficients() {
    Setup setup = flow.setup();
    return force().times(2 / (setup.speed() * setup.speed() * setup.length() * setup.size().z()));
  }

  /** Returns how many steps apart rows are enough to show its changes. */
  public long period() {
    return 2 * (long) Math.ceil(passing() / ROWS_A_PASSING / 2);
  }

  private double passing() {
    return flow.setup().length() / flow.setup().speed();
  }

  /** Adds a row for the present step. */
  public void record() {
    Vector now = coefficients();
    rows.append(
        flow.steps() + "," + flow.steps() / passing() + "," + now.x() + "," + now.y() + "\n");
  }

  /** Writes the rows as CSV, with the time in units of the setup's length over its speed. */
  public void write(Writer out) throws IOException {
    out.append(rows);
  }
}
