package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.vc4.VideoCore4;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.isa.Program;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code lockstep run}. */
final class RunCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.VC4,
        "run",
        List.of("FILE"),
        "Run a program on up to 12 QPUs, between loading and saving memory.",
        "examples/vc4/squares.qasm --uniforms 0x1000 --save 0x1000:256=-",
        Emulation.optionsWith(Launch.LOAD, Launch.UNIFORMS, Launch.SAVE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Launch launch = new Launch(line, file -> file);
    Emulation emulation = new Emulation(line, terminal);
    launch.saves.forEach(save -> emulation.report.reserve(save.file().toString()));
    Emulator emulator = emulation.emulator;
    Program program = emulation.checked(Vc4Commands.read(line, terminal));
    launch.start(emulator, program);
    new VideoCore4(emulator).run();
    launch.saves.forEach(save -> save.save(emulator.memory(), terminal));
    emulation.summarise();
    return true;
  }
}
