package dev.lockstep.cli.machine;

import dev.lockstep.cli.Command;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** A command that takes the place of someone else's tool, with that tool's flags. */
public interface StandIn extends Command {
  @Override
  default boolean isStandIn() {
    return true;
  }

  /** Returns the option that was given last of some that overrule each other, or else the first. */
  static Option lastOf(CommandLine line, List<Option> rivals) {
    return List.of(line.getOptions()).reversed().stream()
        .filter(rivals::contains)
        .findFirst()
        .orElse(rivals.getFirst());
  }
}
