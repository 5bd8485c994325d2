package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.core.TensorFile;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.tensor.Placement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep run}. */
final class RunCommand implements Command {
  private static final Option DUMP =
      Flags.valued("d", "dump", "DUMP", "write the dump to DUMP, not to standard output");
  private static final Option LOAD =
      Flags.valued(null, "load", PlacedArray.FORM, "store a .npy or .csv array before the run");
  private static final Option SAVE =
      Flags.valued(null, "save", PlacedArray.FORM, "write a tensor as .npy or .csv after it");
  private static final Option SIGNAL =
      Flags.valued(null, "signal", "TAG", "a transfer from the host, such as i10, has finished");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.MNCORE2,
        "run",
        List.of("FILE..."),
        "Run MN-Core 2 programs on one chip, and print what their `d get` statements show.",
        "examples/mncore2/sum-of-pe-numbers.vsm",
        List.of(DUMP, LOAD, SAVE, SIGNAL, MnCore2Commands.DIRTY, Flags.THREADS));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    MnCore2 chip = new MnCore2(MnCore2Commands.emulatorOptions(line));
    for (String tag : Values.all(line, SIGNAL)) {
      if (!tag.matches("i(?!00)\\p{XDigit}{2}")) {
        throw new UsageException("--signal takes a tag from i01 to iff, not `" + tag + "`");
      }
      chip.signal(HexFormat.fromHexDigits(tag.substring(1)));
    }
    List<String> files = new ArrayList<>(line.getArgList());
    Map<Path, Placement> saves = new LinkedHashMap<>();
    for (Values.Binding save : Values.bindings(line, SAVE)) {
      TensorFile.isText(save.file());
      saves.put(Outputs.path(save.file().toString(), files), PlacedArray.placement(save, null));
      files.add(save.file().toString());
    }
    files.addAll(PlacedArray.files(line, LOAD));
    List<Program> programs =
        line.getArgList().stream().map(terminal::read).map(MnCore2::program).toList();
    PlacedArray.read(line, LOAD).forEach(load -> chip.load(load.placement(), load.array()));
    terminal.write(Values.file(line, DUMP), files, out -> run(chip, programs, out));
    saves.forEach((file, placement) -> TensorFile.write(file, chip.read(placement)));
    return true;
  }

  static void run(MnCore2 chip, List<Program> programs, Writer dump) throws IOException {
    chip.onDump(
        line -> {
          try {
            dump.append(line.text()).append('\n');
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    try {
      programs.forEach(program -> chip.load(program).run());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
