package dev.lockstep.cli.mncore2;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.machine.RunReport;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.MnCore2;
import dev.lockstep.mncore2.asm.AsmReader;
import dev.lockstep.mncore2.check.HazardChecker;
import dev.lockstep.mncore2.isa.Program;
import dev.lockstep.mncore2.tensor.Placement;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep run}. */
final class RunCommand implements Command {
  private static final Option DUMP =
      Flags.valued("d", "dump", "DUMP", "write the dump to DUMP, not to standard output");
  private static final Option LOAD =
      Flags.valued(null, "load", PlacedArray.FORM, "store a .npy or .csv array before the run");
  private static final Option SAVE =
      Flags.valued(
          null,
          "save",
          PlacedArray.FORM,
          "write a tensor as .npy or .csv after it; - is standard output");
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
        RunReport.optionsWith(DUMP, LOAD, SAVE, SIGNAL, MnCore2Commands.DIRTY));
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
    RunReport report = new RunReport(line, terminal, line.getArgList());
    List<Values.Binding> saves = Values.bindings(line, SAVE);
    saves.forEach(save -> report.reserveArray(save.file().toString()));
    List<Placement> saved = saves.stream().map(save -> PlacedArray.placement(save, null)).toList();
    List<Program> programs =
        line.getArgList().stream().map(file -> checked(terminal.read(file), report)).toList();
    PlacedArray.read(line, LOAD).forEach(load -> chip.load(load.placement(), load.array()));

    String dump = Values.file(line, DUMP);
    StringWriter kept = new StringWriter();
    boolean keepsDump = line.hasOption(Flags.JSON) && dump.equals(Terminal.STANDARD_STREAM);
    List<String> files = new ArrayList<>(line.getArgList());
    files.addAll(PlacedArray.files(line, LOAD, SAVE));
    terminal.write(dump, files, out -> run(chip, programs, keepsDump ? kept : out));
    for (int i = 0; i < saves.size(); i++) {
      report.save(saves.get(i).file().toString(), chip.read(saved.get(i)));
    }
    // Standard output is the dump's, and with no branches the length of a run is no news.
    report.print(
        programs.stream().mapToLong(program -> program.peWords() + program.mvWords()).sum(),
        () -> "",
        json -> json.with("dump", kept.toString().lines().toList()));
    return true;
  }

  /**
   * Warns of hazards in machine words, which the assembler has not seen and the emulator forgives.
   */
  private static Program checked(Source source, RunReport report) {
    Program program = MnCore2.program(source);
    if (AsmReader.reads(source)) {
      try {
        HazardChecker.check(program, new Diagnostics());
      } catch (InputException hazards) {
        report.warn(hazards.diagnostics().stream().map(Diagnostic::asWarning).toList());
      }
    }
    return program;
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
