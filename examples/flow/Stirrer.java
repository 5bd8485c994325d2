import dev.lockstep.flow.Collision;
import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Geometry;
import dev.lockstep.flow.Material;
import dev.lockstep.flow.Precision;
import dev.lockstep.flow.Run;
import dev.lockstep.flow.Setup;
import dev.lockstep.flow.Size;
import dev.lockstep.flow.Vector;
import dev.lockstep.flow.output.Picture;
import dev.lockstep.targets.cpu.CpuDevice;

/** A cylinder turns in a box with a baffle. An argument names a picture to write. */
void main(String[] args) {
  double radius = 16;
  double rimSpeed = 0.05;
  Geometry geometry = new Geometry(new Size(128, 80));
  geometry.fill((x, y, _) -> x >= 88 && x < 92 && y < 36, new Material.Wall("baffle", Vector.ZERO));
  geometry.size().forEach((x, y, z) -> {
    Vector tangent = new Vector(39.5 - y, x - 47.5, 0).times(1 / radius);
    if (tangent.length() < 1) {
      geometry.set(x, y, z, new Material.Wall("rotor", tangent.times(rimSpeed)));
    }
  });
  Setup setup = new Setup("stirrer", geometry, 50, 2 * radius, rimSpeed, Collision.TRT, Precision.SINGLE);
  try (CpuDevice device = new CpuDevice(); Flow flow = Flow.start(setup, device)) {
    IO.println("steady: " + Run.toSteadyState(flow).isSteady());
    IO.println("force on the baffle: " + flow.surface("baffle").force());
    if (args.length > 0) {
      Picture.write(Path.of(args[0]), flow);
    }
  }
}
