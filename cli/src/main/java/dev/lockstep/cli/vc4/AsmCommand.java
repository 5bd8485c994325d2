package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.vc4.asm.Assembly;
import dev.lockstep.vc4.asm.CText;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep asm}. */
final class AsmCommand implements Command {
  private static final Option COMMENTS =
      Flags.flag(null, "comments", "add offsets, labels and source lines to .hex and .c");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.VC4,
        "asm",
        List.of("FILE"),
        "Assemble a QPU program to .hex (the default), .bin, .c, .h or an ELF .o, as OUT's extension says.",
        "shader.qasm -o shader.bin",
        List.of(Flags.OUTPUT, Vc4Commands.INCLUDE, COMMENTS, Vc4Commands.PAIRED_LOADS));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    String file = Values.file(line, Flags.OUTPUT);
    OutputFormat format =
        file.equals(Terminal.STANDARD_STREAM) ? OutputFormat.HEX : OutputFormat.of(file);
    Assembly assembly = Vc4Commands.read(line, terminal);
    terminal.report(assembly.warnings());
    format.write(
        new OutputFormat.Job(assembly, CText.nameFor(file), true, line.hasOption(COMMENTS)),
        file,
        line.getArgList(),
        terminal);
    return true;
  }
}
