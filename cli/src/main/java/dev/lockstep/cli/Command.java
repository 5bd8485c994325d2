package dev.lockstep.cli;

import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** One of the commands of {@code lockstep}. Commands for different machines may share a name. */
public interface Command {
  /**
   * What the parser and the help need to know of a command.
   *
   * @param operands its files: {@code [NAME]} may be left out, and {@code NAME...} repeated
   */
  record Syntax(
      Target target,
      String name,
      List<String> operands,
      String summary,
      String example,
      List<Option> options) {
    boolean takes(int count) {
      int least = 0;
      boolean repeats = false;
      for (String operand : operands) {
        least += operand.startsWith("[") ? 0 : 1;
        repeats |= operand.contains("...");
      }
      return count >= least && (repeats || count <= operands.size());
    }
  }

  Syntax syntax();

  /** Runs the command, and tells whether the input was accepted. */
  boolean run(CommandLine line, Terminal terminal);

  /**
   * Tells whether it takes the place of someone else's tool, through a launcher in {@code bin/}.
   */
  default boolean isStandIn() {
    return false;
  }
}
