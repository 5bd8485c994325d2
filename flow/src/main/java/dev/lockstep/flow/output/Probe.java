package dev.lockstep.flow.output;

import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Material;
import dev.lockstep.flow.Size;
import dev.lockstep.flow.Vector;

/**
 * Reads a flow's velocity between the centres of its cells, in the plane half-way along z and in
 * units of the setup's speed. The box reaches from 0 to its size.
 */
record Probe(Flow flow) {
  Vector velocity(double x, double y) {
    Size size = flow.setup().size();
    Vector front = inPlane(x, y, (size.z() - 1) / 2);
    Vector middle = size.z() % 2 == 1 ? front : mix(front, inPlane(x, y, size.z() / 2), 0.5);
    return middle.times(1 / flow.setup().speed());
  }

  boolean isFluid(double x, double y) {
    return flow.setup()
        .geometry()
        .isFluid((int) Math.floor(x), (int) Math.floor(y), flow.setup().size().z() / 2);
  }

  private Vector inPlane(double x, double y, int z) {
    Knots along = Knots.around(x, flow.setup().size().x());
    Knots up = Knots.around(y, flow.setup().size().y());
    return mix(
        mix(cell(along.low(), up.low(), z), cell(along.low() + 1, up.low(), z), along.part()),
        mix(
            cell(along.low(), up.low() + 1, z),
            cell(along.low() + 1, up.low() + 1, z),
            along.part()),
        up.part());
  }

  /** An outlet has the velocity of the fluid beside it. */
  private Vector cell(int x, int y, int z) {
    return flow.setup().geometry().at(x, y, z) instanceof Material.Outlet(Vector out, _)
        ? flow.velocity(x - (int) out.x(), y - (int) out.y(), z - (int) out.z())
        : flow.velocity(x, y, z);
  }

  private static Vector mix(Vector low, Vector high, double part) {
    return low.times(1 - part).plus(high.times(part));
  }

  /** A place between a cell and the next. The shell's cells count as lying on the box's faces. */
  private record Knots(int low, double part) {
    static Knots around(double place, int cells) {
      double inside = Math.clamp(place, 0, cells);
      int low = (int) Math.floor(inside - 0.5);
      double from = Math.max(0, low + 0.5);
      return new Knots(low, (inside - from) / (Math.min(cells, low + 1.5) - from));
    }
  }
}
