package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.machine.Streams;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.asm.Disassembler;
import dev.lockstep.vc4.asm.Disassembler.Comments;
import dev.lockstep.vc4.asm.HexListing;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep disasm}. */
final class DisasmCommand implements Command {
  private static final Option COMMENTS =
      Flags.flag(null, "comments", "add each word's offset and bits");
  private static final Option LOOSE =
      Flags.flag(null, "loose", "drop bits that change nothing, rather than write a word as data");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.VC4,
        "disasm",
        List.of("FILE"),
        "Turn QPU words into a program with labels that assembles to the same words.",
        "shader.hex",
        List.of(Flags.OUTPUT, Vc4Commands.INCLUDE, COMMENTS, LOOSE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    String file = line.getArgList().getFirst();
    String name = file.toLowerCase(Locale.ROOT);
    // Listings also come as C files and through pipes.
    Assembly assembly =
        (name.endsWith(".qasm") || name.endsWith(".bin"))
            ? Vc4Commands.read(line, terminal)
            : Assembly.of(HexListing.read(terminal.read(file)));
    terminal.report(assembly.warnings());
    Comments comments = line.hasOption(COMMENTS) ? Comments.WORDS : Comments.NONE;
    Disassembler disassembler = new Disassembler(!line.hasOption(LOOSE), true, true, comments, 0);
    Streams.write(line, terminal, out -> disassembler.write(assembly, out));
    return true;
  }
}
