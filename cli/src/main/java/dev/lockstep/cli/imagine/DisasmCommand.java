package dev.lockstep.cli.imagine;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.machine.Streams;
import dev.lockstep.imagine.asm.Disassembler;
import dev.lockstep.imagine.asm.Listing;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code lockstep disasm}. */
final class DisasmCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.IMAGINE,
        "disasm",
        List.of("FILE"),
        "Show a listing as a table of instructions by units. @ marks a stage, and > a result.",
        "examples/imagine/scale.uc",
        List.of(Flags.OUTPUT));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Listing listing = ImagineCommands.read(line, terminal);
    String table = Disassembler.disassemble(listing);
    terminal.report(listing.unknownLines());
    Streams.write(line, terminal, out -> out.write(table));
    return true;
  }
}
