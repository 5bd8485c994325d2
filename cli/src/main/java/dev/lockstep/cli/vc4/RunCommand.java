package dev.lockstep.cli.vc4;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.vc4.emu.Emulator;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep run}. */
final class RunCommand implements Command {
  private static final Option LOAD =
      Flags.valued(null, "load", MemoryFile.LOAD_FORM, "put raw bytes, .npy or .csv in memory");
  private static final Option UNIFORMS =
      Flags.valued(null, "uniforms", "A,B,C", "start one more QPU, with these uniforms");
  private static final Option SAVE =
      Flags.valued(null, "save", MemoryFile.SAVE_FORM, "write memory to a file after the run");

  private static final long UNSIGNED_MAX = 0xffff_ffffL;

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.VC4,
        "run",
        List.of("FILE"),
        "Run a program on up to 12 QPUs, between loading and saving memory.",
        "examples/vc4/squares.qasm --uniforms 0x1000 --save 0x1000:256=-",
        Emulation.optionsWith(LOAD, UNIFORMS, SAVE));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    List<int[]> uniforms = Flags.all(line, UNIFORMS).stream().map(RunCommand::uniforms).toList();
    if (uniforms.size() > Chip.QPUS) {
      throw new UsageException("there are only " + Chip.QPUS + " QPUs, one for each --uniforms");
    }
    List<MemoryFile> loads = files(line, LOAD);
    List<MemoryFile> saves = files(line, SAVE);
    List<String> taken = new ArrayList<>(line.getArgList());
    for (MemoryFile save : saves) {
      if (!save.isStream()) {
        taken.add(Terminal.output(save.file().toString(), taken).toString());
      } else if (line.hasOption(Flags.JSON)) {
        throw new UsageException("--json and --save cannot both have standard output");
      }
    }
    Emulation emulation = new Emulation(line, terminal);
    Emulator emulator = emulation.emulator;
    Program program = emulation.checked(Vc4Commands.read(line, terminal));
    loads.forEach(load -> load.load(emulator.memory()));
    saves.forEach(save -> save.reserve(emulator.memory()));
    emulator.launch(emulator.place(program), uniforms.isEmpty() ? List.of(new int[0]) : uniforms);
    emulator.run(Long.MAX_VALUE);
    saves.forEach(save -> save.save(emulator.memory(), terminal));
    emulation.report();
    return true;
  }

  private static List<MemoryFile> files(CommandLine line, Option option) {
    return Flags.bindings(line, option).stream()
        .map(binding -> MemoryFile.parse(binding, option.equals(SAVE)))
        .toList();
  }

  private static int[] uniforms(String list) {
    return list.isBlank()
        ? new int[0]
        : Stream.of(list.split(",", -1)).map(String::strip).mapToInt(RunCommand::uniform).toArray();
  }

  /** A number with a point is a float. */
  private static int uniform(String text) {
    if (text.matches("-?[0-9]+\\.[0-9]*([eE][-+]?[0-9]+)?")) {
      return Float.floatToRawIntBits(Float.parseFloat(text));
    }
    return text.startsWith("-")
        ? (int) -Emulation.number(text.substring(1), "a negative uniform", 1L << 31)
        : (int) Emulation.number(text, "a uniform", UNSIGNED_MAX);
  }
}
