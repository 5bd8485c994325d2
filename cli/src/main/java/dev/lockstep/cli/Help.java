package dev.lockstep.cli;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;

/** The texts that explain the command line. */
final class Help {
  private Help() {}

  static String overview(List<Command> commands) {
    StringBuilder text = new StringBuilder("usage: lockstep COMMAND [OPTIONS] FILE...\n");
    for (Target target : Target.values()) {
      text.append(
          target == Target.ANY
              ? "\nFor all of them:\n"
              : "\nFor %s files (--target %s):\n"
                  .formatted(target.extensions(), String.join(" or ", target.allSpellings())));
      for (Command command : commands) {
        if (command.syntax().target() == target && !command.isStandIn()) {
          text.append("  %-13s%s\n".formatted(command.syntax().name(), command.syntax().summary()));
        }
      }
    }
    return text
        + "\nA file named - is standard input or output. For more, run `lockstep COMMAND --help` or `--version`.\n";
  }

  /** Returns what users type to start a command. */
  static String invocation(Command command) {
    return (command.isStandIn() ? "" : "lockstep ") + command.syntax().name();
  }

  static String usage(Command command) {
    List<String> words = new ArrayList<>(command.syntax().operands());
    words.add("[OPTIONS]");
    return "usage: " + invocation(command) + " " + String.join(" ", words) + "\n";
  }

  static String details(Command command) {
    Command.Syntax syntax = command.syntax();
    StringBuilder text = new StringBuilder(usage(command) + "\n" + syntax.summary() + "\n\n");
    for (Option option : syntax.options()) {
      if (!(option instanceof Flags.Refused)) {
        String letter =
            (option.getOpt() != null && option.hasLongOpt()) ? "-" + option.getOpt() + "," : "";
        String name = Flags.spelling(option) + (option.hasArg() ? " " + option.getArgName() : "");
        text.append("  %-4s%-28s %s\n".formatted(letter, name, option.getDescription()));
      }
    }
    return text + "\nexample: " + invocation(command) + " " + syntax.example() + "\n";
  }
}
