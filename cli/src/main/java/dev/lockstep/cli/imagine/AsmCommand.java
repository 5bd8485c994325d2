package dev.lockstep.cli.imagine;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.OutputFile;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.asm.Line;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.isa.Description;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code lockstep asm}. */
final class AsmCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.IMAGINE,
        "asm",
        List.of("FILE"),
        "Parse a listing and write it again, with all that it has. What `check` finds is a warning.",
        "kernel.uc -o copy.uc",
        List.of(Flags.OUTPUT, ImagineCommands.MACHINE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Listing listing = ImagineCommands.read(line, terminal);
    terminal.report(warnings(listing, ImagineCommands.machine(line)));
    String file = Values.file(line, Flags.OUTPUT);
    if (file.equals(Terminal.STANDARD_STREAM)) {
      terminal.out().append(listing.text());
    } else {
      OutputFile.writeBytes(
          Outputs.path(file, ImagineCommands.inputs(line)), out -> out.write(listing.bytes()));
    }
    return true;
  }

  /**
   * A real listing may have operations that Lockstep does not know, so only a file that is no
   * listing fails.
   */
  private static List<Diagnostic> warnings(Listing listing, Description machine) {
    try {
      return Imagine.check(listing, machine).asWarnings();
    } catch (InputException rejected) {
      if (listing.entries().stream().noneMatch(entry -> entry.line() instanceof Line.Head)) {
        throw rejected;
      }
      return rejected.diagnostics().stream().map(Diagnostic::asWarning).toList();
    }
  }
}
