package dev.lockstep.cli;

import java.util.List;
import org.apache.commons.cli.Option;

/** The texts that explain the command line. */
final class Help {
  private Help() {}

  static String overview(List<Command> commands) {
    StringBuilder text = new StringBuilder("usage: lockstep COMMAND [OPTIONS] FILE...\n\n");
    for (Command command : commands) {
      text.append("  %-7s%s\n".formatted(command.syntax().name(), command.syntax().summary()));
    }
    return text
        + "\nA file named - is standard input or output. For more, run `lockstep COMMAND --help`.\n";
  }

  static String usage(Command.Syntax syntax) {
    return "usage: lockstep "
        + syntax.name()
        + " "
        + String.join(" ", syntax.operands())
        + " [OPTIONS]\n";
  }

  static String details(Command.Syntax syntax) {
    StringBuilder text = new StringBuilder(usage(syntax) + "\n" + syntax.summary() + "\n\n");
    for (Option option : syntax.options()) {
      String letter = option.getOpt() == null ? "" : "-" + option.getOpt() + ",";
      String name = "--" + option.getLongOpt() + (option.hasArg() ? " " + option.getArgName() : "");
      text.append("  %-4s%-25s%s\n".formatted(letter, name, option.getDescription()));
    }
    return text + "\nexample: lockstep " + syntax.name() + " " + syntax.example() + "\n";
  }
}
