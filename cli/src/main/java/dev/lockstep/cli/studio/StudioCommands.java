package dev.lockstep.cli.studio;

import dev.lockstep.cli.Command;
import java.util.List;

/** The commands that serve all machines. Nothing of the studio is loaded until one of them runs. */
public final class StudioCommands {
  public static final List<Command> ALL = List.of(new StudioCommand(), new LspCommand());

  private StudioCommands() {}
}
