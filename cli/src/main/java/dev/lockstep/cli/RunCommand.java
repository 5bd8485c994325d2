package dev.lockstep.cli;

import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.emu.Emulator;
import dev.lockstep.mncore2.isa.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep run}. */
final class RunCommand implements Command {
  private static final Option DUMP =
      Flags.valued("d", "dump", "DUMP", "write the dump to DUMP, not to standard output");

  @Override
  public Syntax syntax() {
    return new Syntax(
        "run",
        List.of("FILE"),
        "Run an MN-Core 2 program, and print what its `d get` statements show.",
        "examples/mncore2/sum-of-pe-numbers.vsm",
        List.of(DUMP, Flags.DIRTY, Flags.THREADS));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Emulator emulator = new Emulator(Flags.emulatorOptions(line));
    String file = line.getArgList().getFirst();
    Program program = Assembler.assemble(terminal.read(file));
    terminal.write(
        line.getOptionValue(DUMP, Terminal.STANDARD_STREAM),
        file,
        out -> {
          try {
            emulator.run(program, dumped -> writeLine(out, dumped.text()));
          } catch (UncheckedIOException e) {
            throw e.getCause();
          }
        });
    return true;
  }

  private static void writeLine(Writer out, String text) {
    try {
      out.append(text).append('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
