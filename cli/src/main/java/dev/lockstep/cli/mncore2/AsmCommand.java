package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.machine.Streams;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.AsmReader;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.isa.InstructionMode;
import dev.lockstep.mncore2.isa.Program;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code lockstep asm}. */
final class AsmCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.MNCORE2,
        "asm",
        List.of("FILE"),
        "Assemble an MN-Core 2 program to machine words, flat by default.",
        "examples/mncore2/saxpy/solution.vsm -o saxpy.asm",
        List.of(Flags.OUTPUT, MnCore2Commands.MODE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    InstructionMode mode = MnCore2Commands.mode(line, InstructionMode.FLAT);
    Source source = terminal.read(line.getArgList().getFirst());
    Program program =
        AsmReader.reads(source)
            ? AsmReader.read(source)
            : Assembler.assemble(source, Assembler.Comments.DROP, new Diagnostics());
    Streams.write(line, terminal, out -> program.writeAsm(mode, out));
    return true;
  }
}
