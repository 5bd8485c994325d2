package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.machine.Streams;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.asm.Disassembler;
import dev.lockstep.mncore2.asm.Disassembly;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code lockstep disasm}. */
final class DisasmCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.MNCORE2,
        "disasm",
        List.of("FILE"),
        "Turn MN-Core 2 machine words of either mode back into VSM.",
        "saxpy.asm",
        List.of(Flags.OUTPUT));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Disassembly disassembly =
        Disassembler.disassemble(MnCore2.program(terminal.read(line.getArgList().getFirst())));
    terminal.report(disassembly.warnings());
    Streams.write(line, terminal, out -> out.append(disassembly.text()));
    return true;
  }
}
