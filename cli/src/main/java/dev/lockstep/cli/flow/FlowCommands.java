package dev.lockstep.cli.flow;

import dev.lockstep.cli.Command;
import java.util.List;

/** The commands that run and time flows. */
public final class FlowCommands {
  public static final List<Command> ALL = List.of(new FlowCommand(), new SweepCommand());

  private FlowCommands() {}
}
