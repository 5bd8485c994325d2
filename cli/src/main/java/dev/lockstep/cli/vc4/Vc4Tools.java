package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import java.util.List;

/** The commands that translate and check VideoCore IV programs. */
public final class Vc4Tools {
  public static final List<Command> COMMANDS = List.of();

  private Vc4Tools() {}
}
