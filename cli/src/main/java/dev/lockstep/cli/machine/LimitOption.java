package dev.lockstep.cli.machine;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Values;
import dev.lockstep.core.RunLimit;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code --max-instructions}, for a machine that has branches. */
public record LimitOption(RunLimit usual) {
  public Option option() {
    return Flags.valued(
        null, "max-instructions", "N", "stop a run after N, not " + usual.instructions());
  }

  public RunLimit read(CommandLine line) {
    return new RunLimit(Values.whole(line, option(), 1, Long.MAX_VALUE, usual.instructions()));
  }
}
