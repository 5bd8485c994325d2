package dev.lockstep.cli.imagine;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.machine.Streams;
import dev.lockstep.core.Source;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.isa.Description;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The commands for Imagine's listings, and what they share. */
public final class ImagineCommands {
  public static final Option MACHINE =
      Flags.valued(null, "machine", "FILE", "describe another Imagine; see `lockstep machine`");

  public static final List<Command> ALL =
      List.of(
          new AsmCommand(),
          new DisasmCommand(),
          new CheckCommand(),
          new RunCommand(),
          new MachineCommand());

  private ImagineCommands() {}

  public static Description machine(CommandLine line) {
    return machine(line, path -> path);
  }

  static Description machine(CommandLine line, UnaryOperator<Path> files) {
    return line.hasOption(MACHINE)
        ? Description.read(Source.read(files.apply(Path.of(Values.all(line, MACHINE).getLast()))))
        : Description.STANDARD;
  }

  /** Returns the files that a command reads, which no output may replace. */
  static List<String> inputs(CommandLine line) {
    return Stream.concat(line.getArgList().stream(), Values.all(line, MACHINE).stream()).toList();
  }

  /** Reads a command's file as bytes, so that its line ends are kept. */
  static Listing read(CommandLine line, Terminal terminal) {
    return Streams.read(line.getArgList().getFirst(), terminal, Listing::read);
  }
}
