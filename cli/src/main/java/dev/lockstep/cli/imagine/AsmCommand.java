package dev.lockstep.cli.imagine;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.OutputFile;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.asm.Listing;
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
    terminal.report(
        Imagine.check(listing, ImagineCommands.machine(line)).stream()
            .map(Diagnostic::asWarning)
            .toList());
    String file = Values.file(line, Flags.OUTPUT);
    if (file.equals(Terminal.STANDARD_STREAM)) {
      terminal.out().append(listing.text());
    } else {
      OutputFile.writeBytes(
          Outputs.path(file, ImagineCommands.inputs(line)), out -> out.write(listing.bytes()));
    }
    return true;
  }
}
