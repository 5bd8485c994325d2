package dev.lockstep.cli.flow;

import dev.lockstep.cli.Json;
import dev.lockstep.flow.Figures;
import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Run;
import dev.lockstep.flow.Setup;
import dev.lockstep.flow.Vector;
import dev.lockstep.flow.output.Forces;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.EmulatedDevice;
import java.util.List;
import java.util.stream.IntStream;

/** What is said at the end of a flow. */
record FlowReport(Flow flow, Run run, Forces forces, Device device) {
  String text() {
    Setup setup = flow.setup();
    StringBuilder text =
        new StringBuilder(
            "%s of %s at Re %s: %s, %s, %s precision, speed %s, relaxation time %s\n"
                .formatted(
                    setup.name(),
                    setup.size(),
                    Figures.brief(setup.reynolds()),
                    setup.size().lattice(),
                    setup.collision().name(),
                    setup.precision(),
                    Figures.brief(setup.speed()),
                    Figures.brief(setup.relaxationTime())));
    text.append(run.isSteady() ? "steady at step " : "stopped at step ").append(flow.steps());
    if (Double.isFinite(run.change())) {
      text.append(
          "; in the last crossing, velocities changed by up to %s of the speed"
              .formatted(Figures.brief(run.change())));
    }
    if (forces.hasObstacles()) {
      Vector coefficients = forces.coefficients();
      text.append(
          "\ndrag coefficient %s, lift coefficient %s"
              .formatted(Figures.brief(coefficients.x()), Figures.brief(coefficients.y())));
    }
    text.append(
        "\n%s MLUPS in %s s on %s\n"
            .formatted(Figures.brief(run.mlups()), Figures.brief(run.seconds()), device.name()));
    if (device instanceof EmulatedDevice machine) {
      text.append(
          machine.cost().cycles()
              + " cycles; the host moved "
              + machine.cost().hostBytes()
              + " bytes\n");
    }
    return text.toString();
  }

  Json json() {
    Setup setup = flow.setup();
    Json json =
        new Json()
            .with("flow", setup.name())
            .with(
                "size",
                IntStream.range(0, setup.size().lattice().dimensions())
                    .mapToObj(setup.size()::along)
                    .toList())
            .with("lattice", setup.size().lattice())
            .with("collision", setup.collision())
            .with("precision", setup.precision())
            .with("re", setup.reynolds())
            .with("length", setup.length())
            .with("speed", setup.speed())
            .with("relaxation_time", setup.relaxationTime())
            .with("steps", flow.steps())
            .with("steady", run.isSteady())
            .with("change", Double.isFinite(run.change()) ? run.change() : null)
            .with("seconds", run.seconds())
            .with("mlups", run.mlups())
            .with("device", device.name());
    if (forces.hasObstacles()) {
      Vector force = forces.force();
      Vector coefficients = forces.coefficients();
      json.with("force", List.of(force.x(), force.y(), force.z()))
          .with("drag_coefficient", coefficients.x())
          .with("lift_coefficient", coefficients.y());
    }
    if (device instanceof EmulatedDevice machine) {
      json.with("cycles", machine.cost().cycles()).with("host_bytes", machine.cost().hostBytes());
    }
    return json;
  }
}
