package dev.lockstep.cli;

import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.isa.Program;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep asm}. */
final class AsmCommand implements Command {
  private static final Option OUTPUT =
      Flags.valued("o", "output", "OUT", "write to OUT, not to standard output");
  private static final Option MODE =
      Flags.valued(null, "instruction-mode", "MODE", "the form of PE words: flat");

  @Override
  public Syntax syntax() {
    return new Syntax(
        "asm",
        List.of("FILE"),
        "Assemble an MN-Core 2 program to machine words.",
        "examples/mncore2/saxpy/solution.vsm -o saxpy.asm",
        List.of(OUTPUT, MODE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    if (!line.getOptionValue(MODE, "flat").equals("flat")) {
      throw new UsageException("the only instruction mode is flat");
    }
    String file = line.getArgList().getFirst();
    Program program = Assembler.assemble(terminal.read(file));
    terminal.write(
        line.getOptionValue(OUTPUT, Terminal.STANDARD_STREAM),
        file,
        out -> program.writeAsm(InstructionMode.FLAT, out));
    return true;
  }
}
