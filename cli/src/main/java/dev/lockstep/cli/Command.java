package dev.lockstep.cli;

import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** One of the commands of {@code lockstep}. */
interface Command {
  /**
   * What the parser and the help need to know of a command.
   *
   * @param operands the names of the files that it takes
   */
  record Syntax(
      String name, List<String> operands, String summary, String example, List<Option> options) {}

  Syntax syntax();

  /** Runs the command, and tells whether the input was accepted. */
  boolean run(CommandLine line, Terminal terminal);
}
