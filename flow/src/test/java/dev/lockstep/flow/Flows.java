package dev.lockstep.flow;

import dev.lockstep.flow.cases.Case;
import dev.lockstep.flow.cases.Parameters;
import dev.lockstep.targets.cpu.CpuDevice;
import java.util.Random;
import java.util.stream.DoubleStream;

/** What the tests of flows share. */
public final class Flows {
  private Flows() {}

  public static CpuDevice cpu(int threads) {
    return new CpuDevice(threads, _ -> {});
  }

  public static Setup setUp(
      Case kind, Size size, double reynolds, Collision collision, Precision precision) {
    return kind.setUp(
        new Parameters(size, reynolds, kind.speedFor(reynolds), collision, precision), null);
  }

  /** Returns a box with a lid, an inlet, an outlet, and solids of several speeds here and there. */
  static Setup jumble(Random random, Size size, Precision precision) {
    Geometry geometry = new Geometry(size);
    Material outlet = new Material.Outlet(new Vector(1, 0, 0), 1.001);
    int speeds = 1 + random.nextInt(6);
    size.forEach(
        (x, y, z) -> {
          if (random.nextInt(40) == 0) {
            geometry.set(
                x,
                y,
                z,
                new Material.Wall("stirrer", new Vector(0.002 * random.nextInt(speeds), 0.001, 0)));
          }
          geometry.set(x, size.y(), z, new Material.Wall("lid", new Vector(0.05, 0, 0)));
          geometry.set(-1, y, z, new Material.Wall("inlet", new Vector(0.01, 0, 0)));
          geometry.set(size.x(), y, z, outlet);
        });
    return new Setup(
        "jumble", geometry, 5, 10, 0.05, Collision.values()[random.nextInt(2)], precision);
  }

  /** Returns every cell's pressure and velocity. */
  static double[] state(Flow flow) {
    DoubleStream.Builder all = DoubleStream.builder();
    flow.setup()
        .size()
        .forEach(
            (x, y, z) -> {
              Vector velocity = flow.velocity(x, y, z);
              all.add(flow.pressure(x, y, z)).add(velocity.x()).add(velocity.y()).add(velocity.z());
            });
    return all.build().toArray();
  }
}
