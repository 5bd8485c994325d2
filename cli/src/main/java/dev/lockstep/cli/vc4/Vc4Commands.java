package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.vc4.asm.Assembler;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.asm.Includes;
import dev.lockstep.vc4.asm.Programs;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The commands for VideoCore IV programs, and what they share. */
public final class Vc4Commands {
  static final Option INCLUDE = Flags.valued("I", null, "DIR", "look for included files in DIR");
  static final Option PAIRED_LOADS =
      Flags.flag(
          null, "paired-loads", "make two moves of one constant a load, as in Broadcom's binaries");
  static final Option VERIFY = Flags.flag("V", null, "warn of broken pipeline restrictions");

  public static final List<Command> ALL =
      List.of(
          new AsmCommand(),
          new DisasmCommand(),
          new CheckCommand(),
          new RunCommand(),
          new FftCommand(),
          new Vc4asm(),
          new Vc4dis());

  private Vc4Commands() {}

  static Assembler assembler(CommandLine line) {
    return new Assembler(new Includes(Values.all(line, INCLUDE)), line.hasOption(PAIRED_LOADS));
  }

  /** Reads a command's file by its extension, or assembles standard input. */
  static Assembly read(CommandLine line, Terminal terminal) {
    String file = line.getArgList().getFirst();
    return file.equals(Terminal.STANDARD_STREAM)
        ? assembler(line).withStandard(terminal.read(file))
        : Programs.read(Path.of(file), assembler(line));
  }

  /** Shows the assembler's warnings, and with {@code -V} the checker's findings as warnings. */
  static void warn(Assembly assembly, CommandLine line, Terminal terminal) {
    terminal.report(line.hasOption(VERIFY) ? assembly.check().asWarnings() : assembly.warnings());
  }
}
