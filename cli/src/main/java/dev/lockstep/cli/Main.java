package dev.lockstep.cli;

import static java.util.Objects.requireNonNull;

import dev.lockstep.cli.flow.FlowCommands;
import dev.lockstep.cli.imagine.ImagineCommands;
import dev.lockstep.cli.kernel.KernelCommands;
import dev.lockstep.cli.mncore2.MnCore2Commands;
import dev.lockstep.cli.showcase.ShowcaseCommand;
import dev.lockstep.cli.studio.StudioCommands;
import dev.lockstep.cli.vc4.Vc4Commands;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** The {@code lockstep} command. */
public final class Main {
  static final int SUCCESS = 0;
  static final int REJECTED = 1;
  public static final int BAD_USAGE = 2;

  private static final List<Command> COMMANDS =
      Stream.of(
              MnCore2Commands.ALL,
              Vc4Commands.ALL,
              ImagineCommands.ALL,
              KernelCommands.ALL,
              FlowCommands.ALL,
              List.<Command>of(new ShowcaseCommand()),
              StudioCommands.ALL,
              List.<Command>of(new CompletionsCommand(Main::commands)))
          .flatMap(List::stream)
          .toList();

  private Main() {}

  static List<Command> commands() {
    return COMMANDS;
  }

  public static void main(String[] args) {
    // Digits, decimal points and the case of letters are the same everywhere.
    Locale.setDefault(Locale.ROOT);
    System.exit(runAsProcess(args));
  }

  static int runAsProcess(String[] args) {
    StandardStreams streams = new StandardStreams();
    streams.showProgress();
    return run(args, streams.terminal());
  }

  public static Terminal standardTerminal() {
    return new StandardStreams().terminal();
  }

  /** Runs a command line, and returns its exit status. */
  public static int run(String[] args, Terminal terminal) {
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
    List<Command> named =
        COMMANDS.stream().filter(command -> command.syntax().name().equals(name)).toList();
    if (!named.isEmpty()) {
      return execute(named, Arrays.copyOfRange(args, 1, args.length), terminal);
    }
    if (name.equals("--version")) {
      // Only the joined jar has a manifest with it.
      String version = Main.class.getPackage().getImplementationVersion();
      terminal.out().append("lockstep " + Objects.requireNonNullElse(version, "unpackaged") + "\n");
      return SUCCESS;
    }
    if (List.of("help", "--help", "-h").contains(name)) {
      terminal.out().append(Help.overview(COMMANDS));
      return SUCCESS;
    }
    terminal.err().append(name.isEmpty() ? "" : "lockstep: unknown command `" + name + "`\n");
    terminal.err().append(Help.overview(COMMANDS));
    return BAD_USAGE;
  }

  private static int execute(List<Command> named, String[] args, Terminal terminal) {
    Command command = named.getFirst();
    boolean json = false;
    try {
      CommandLine line = parse(named, args);
      if (line.hasOption(Flags.HELP)) {
        terminal.out().append(String.join("\n", named.stream().map(Help::details).toList()));
        return SUCCESS;
      }
      command = choose(named, line);
      line = named.size() == 1 ? line : parse(List.of(command), args);
      validate(command.syntax(), line);
      json = line.hasOption(Flags.JSON);
      return perform(command, line, terminal) ? SUCCESS : REJECTED;
    } catch (ParseException | UsageException | InvalidPathException e) {
      terminal
          .err()
          .append(Help.invocation(command) + ": " + e.getMessage() + "\n" + Help.usage(command));
      return BAD_USAGE;
    } catch (InputException e) {
      if (json) {
        new Json().with(e.diagnostics()).print(terminal.out());
      }
      throw e;
    }
  }

  private static boolean perform(Command command, CommandLine line, Terminal terminal) {
    String output = Values.file(line, Flags.OUTPUT);
    if (!output.equals(Terminal.STANDARD_STREAM)) {
      Outputs.path(output, List.of());
    }
    try (Progress _ = Progress.of("working")) {
      return command.run(line, terminal);
    }
  }

  private static CommandLine parse(List<Command> commands, String[] args) throws ParseException {
    List<Option> known = new ArrayList<>(List.of(Flags.HELP, Flags.TARGET));
    commands.forEach(command -> known.addAll(command.syntax().options()));
    return parseOptions(known, args);
  }

  /** Parses words as those of a command line are. */
  public static CommandLine parseOptions(List<Option> known, String[] args) throws ParseException {
    Options options = new Options();
    known.forEach(options::addOption);
    return DefaultParser.builder()
        .setAllowPartialMatching(false)
        .get()
        .parse(options, options.hasShortOption("D") ? withDefinesApart(args) : args);
  }

  /** The parser would take {@code -DN=4} for an option named DN. */
  private static String[] withDefinesApart(String[] args) {
    List<String> apart = new ArrayList<>();
    for (String arg : args) {
      boolean joined = arg.length() > 2 && (arg.startsWith("-D") || arg.startsWith("-I"));
      apart.addAll(joined ? List.of(arg.substring(0, 2), arg.substring(2)) : List.of(arg));
    }
    return apart.toArray(String[]::new);
  }

  /**
   * Picks the machine by {@code --target}, else by the first file's extension, else the first. A
   * kernel goes to the command for kernels, whatever its target.
   */
  private static Command choose(List<Command> named, CommandLine line) {
    String file = line.getArgList().isEmpty() ? "" : line.getArgList().getFirst();
    Command owner = named.getFirst();
    Map<String, Command> byTarget = new LinkedHashMap<>();
    for (Command command : named) {
      Target target = command.syntax().target();
      owner = target.owns(file) ? command : owner;
      for (String spelling : target.spellings()) {
        byTarget.put(spelling, command);
      }
    }
    if (!line.hasOption(Flags.TARGET)
        || owner.syntax().target() == Target.KERNEL
        || owner.syntax().target() == Target.ANY) {
      return owner;
    }
    return requireNonNull(
        byTarget.get(Values.choice(line, Flags.TARGET, byTarget.keySet().toArray(String[]::new))));
  }

  private static void validate(Command.Syntax syntax, CommandLine line) {
    for (Option option : line.getOptions()) {
      if (option instanceof Flags.Refused) {
        throw new UsageException(
            Flags.spelling(option) + " is not supported: " + option.getDescription());
      }
    }
    if (!syntax.takes(line.getArgList().size())) {
      throw new UsageException(
          "expected "
              + (syntax.operands().isEmpty()
                  ? "only options"
                  : String.join(" and ", syntax.operands())));
    }
  }
}
