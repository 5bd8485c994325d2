package dev.lockstep.cli.kernel;

import dev.lockstep.cli.Command;
import java.util.List;

/** The commands for OpenCL C. */
public final class KernelCommands {
  public static final List<Command> ALL =
      List.of(new RunCommand(), new CompileCommand(), new UlpCommand(), new DevicesCommand());

  private KernelCommands() {}
}
