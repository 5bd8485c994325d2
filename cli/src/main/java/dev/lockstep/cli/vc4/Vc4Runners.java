package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import java.util.List;

/** The commands that run VideoCore IV programs. */
public final class Vc4Runners {
  public static final List<Command> COMMANDS = List.of(new RunCommand(), new FftCommand());

  private Vc4Runners() {}
}
