package dev.lockstep.flow.output;

import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Size;
import java.io.IOException;
import java.io.Writer;

/**
 * The velocities that benchmarks of the cavity list: u along the vertical line through the middle,
 * and v along the horizontal one. Positions go from 0 to 1, and speeds are in units of the setup's.
 */
public final class CentreLines {
  private CentreLines() {}

  public static double u(Flow flow, double position) {
    Size size = flow.setup().size();
    return new Probe(flow).velocity(size.x() / 2.0, position * size.y()).x();
  }

  public static double v(Flow flow, double position) {
    Size size = flow.setup().size();
    return new Probe(flow).velocity(position * size.x(), size.y() / 2.0).y();
  }

  /** Writes CSV with a row for each end, and for each cell of the longer line. */
  public static void write(Flow flow, Writer out) throws IOException {
    int cells = Math.max(flow.setup().size().x(), flow.setup().size().y());
    out.append("position,u,v\n");
    for (int cell = -1; cell <= cells; cell++) {
      double position = Math.clamp((cell + 0.5) / cells, 0, 1);
      out.append(position + "," + u(flow, position) + "," + v(flow, position) + "\n");
    }
  }
}
