package dev.lockstep.cli.kernel;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.targets.opencl.Installed;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code lockstep devices}. */
final class DevicesCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.KERNEL,
        "devices",
        List.of(),
        "List the devices of the installed OpenCL drivers, for --target opencl --device D.",
        "--json",
        List.of(Flags.JSON));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    List<Installed> devices = Installed.all();
    if (line.hasOption(Flags.JSON)) {
      new Json()
          .with("devices", devices.stream().map(DevicesCommand::json).toList())
          .print(terminal.out());
    } else {
      devices.forEach(device -> terminal.out().append(text(device)));
    }
    if (devices.isEmpty()) {
      terminal.err().append("No OpenCL driver is installed, and target cpu needs none.\n");
      terminal.err().append("For target opencl, " + Installed.ADVICE + "\n");
    }
    return true;
  }

  private static String text(Installed device) {
    return "%s  %s (%s), %s compute units, %s MiB\n"
        .formatted(
            device.number(),
            device.name(),
            device.driver(),
            device.computeUnits(),
            device.memoryBytes() >> 20);
  }

  private static Json json(Installed device) {
    return new Json()
        .with("number", device.number())
        .with("name", device.name())
        .with("driver", device.driver())
        .with("compute_units", device.computeUnits())
        .with("memory_bytes", device.memoryBytes());
  }
}
