package dev.lockstep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.core.InputException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** The {@code lockstep} command. */
public final class Main {
  static final int SUCCESS = 0;
  static final int REJECTED = 1;
  static final int BAD_USAGE = 2;

  private static final List<Command> COMMANDS =
      List.of(new JudgeCommand(), new AsmCommand(), new RunCommand());

  private Main() {}

  public static void main(String[] args) {
    System.exit(run(args, standardTerminal()));
  }

  static Terminal standardTerminal() {
    return new Terminal(System.in, writer(FileDescriptor.out), writer(FileDescriptor.err));
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), false, UTF_8);
  }

  /** Runs a command line, and returns its exit status. */
  static int run(String[] args, Terminal terminal) {
    int status = REJECTED;
    String problem = "";
    try {
      status = dispatch(args, terminal);
    } catch (InputException e) {
      problem = e.getMessage();
    } catch (OutOfMemoryError _) {
      problem = "lockstep: out of memory; allow more with LOCKSTEP_JAVA_OPTIONS=-Xmx16g\n";
    }
    if (terminal.out().checkError()) {
      problem += "lockstep: cannot write to standard output\n";
      status = REJECTED;
    }
    terminal.err().append(problem).flush();
    return status;
  }

  private static int dispatch(String[] args, Terminal terminal) {
    String name = args.length == 0 ? "" : args[0];
    for (Command command : COMMANDS) {
      if (command.syntax().name().equals(name)) {
        return execute(command, Arrays.copyOfRange(args, 1, args.length), terminal);
      }
    }
    if (List.of("help", "--help", "-h").contains(name)) {
      terminal.out().append(Help.overview(COMMANDS));
      return SUCCESS;
    }
    terminal.err().append(name.isEmpty() ? "" : "lockstep: unknown command `" + name + "`\n");
    terminal.err().append(Help.overview(COMMANDS));
    return BAD_USAGE;
  }

  private static int execute(Command command, String[] args, Terminal terminal) {
    Command.Syntax syntax = command.syntax();
    Options options = new Options().addOption(Flags.HELP);
    for (Option option : syntax.options()) {
      options.addOption(option);
    }
    try {
      CommandLine line = new DefaultParser(false).parse(options, args);
      if (line.hasOption(Flags.HELP)) {
        terminal.out().append(Help.details(syntax));
        return SUCCESS;
      }
      if (line.getArgList().size() != syntax.operands().size()) {
        throw new UsageException("expected " + String.join(" and ", syntax.operands()));
      }
      return command.run(line, terminal) ? SUCCESS : REJECTED;
    } catch (ParseException | UsageException | InvalidPathException e) {
      terminal.err().append("lockstep " + syntax.name() + ": " + e.getMessage() + "\n");
      terminal.err().append(Help.usage(syntax));
      return BAD_USAGE;
    }
  }
}
