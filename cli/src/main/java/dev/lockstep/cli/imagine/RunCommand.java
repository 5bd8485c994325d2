package dev.lockstep.cli.imagine;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.machine.LimitOption;
import dev.lockstep.cli.machine.RunReport;
import dev.lockstep.core.RunLimit;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.asm.Assembler;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.check.Checker;
import dev.lockstep.imagine.emu.Emulator;
import dev.lockstep.imagine.isa.Unit;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep run}. */
public final class RunCommand implements Command {
  private static final Option ARG =
      Flags.valued(
          null,
          "arg",
          "NAME=FILE|NUMBERS",
          "bind a stream, an array or a variable to .npy, .csv or A,B,C");
  private static final Option SAVE =
      Flags.valued(
          null,
          "save",
          "NAME=FILE",
          "write one to .npy or .csv after the run; - is standard output");
  private static final LimitOption LIMIT = new LimitOption(Emulator.Options.DEFAULT.limit());

  public static final List<Option> OPTIONS =
      RunReport.optionsWith(ImagineCommands.MACHINE, ARG, SAVE, LIMIT.option());

  private static final Pattern NUMBER =
      Pattern.compile("0x\\p{XDigit}{1,8}|[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.IMAGINE,
        "run",
        List.of("FILE"),
        "Run a listing, and report its cycles and each unit's occupancy.",
        "examples/imagine/scale.uc --arg x=1,2,3,4,5,6,7,8 --arg factor=2.5 --save y=-",
        OPTIONS);
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    RunReport report = new RunReport(line, terminal, ImagineCommands.inputs(line));
    List<String[]> saves = Values.pairs(line, SAVE);
    saves.forEach(save -> report.reserveArray(save[1]));
    Listing listing = ImagineCommands.read(line, terminal);
    Imagine imagine = load(listing, line, LIMIT.read(line), path -> path);
    Emulator emulator = imagine.emulator();
    report.warn(Checker.check(emulator.program()).with(listing.unknownLines()).asWarnings());
    report.warn(imagine.unbound());
    // A wrong name is better found before a long run.
    saves.forEach(save -> imagine.words(save[0]));
    imagine.run();
    saves.forEach(save -> report.save(save[1], imagine.numbers(save[0])));
    report.print(emulator.cycles(), () -> describe(emulator), json -> describe(emulator, json));
    return true;
  }

  /** Makes a machine that is ready to run, with the options' files where {@code files} says. */
  public static Imagine load(
      Listing listing, CommandLine line, RunLimit limit, UnaryOperator<Path> files) {
    Imagine imagine =
        new Imagine(
            Assembler.assemble(listing, ImagineCommands.machine(line, files)),
            new Emulator.Options(limit));
    Values.pairs(line, ARG).forEach(pair -> imagine.bind(pair[0], numbers(pair[1], files)));
    return imagine;
  }

  private static Tensor numbers(String text, UnaryOperator<Path> files) {
    String[] parts = text.split(",", -1);
    if (!Stream.of(parts).allMatch(part -> NUMBER.matcher(part).matches())) {
      return TensorFile.read(files.apply(Path.of(text)));
    }
    return Tensor.of(
        Stream.of(parts)
            .mapToDouble(
                part ->
                    part.startsWith("0x")
                        ? (double) Long.parseLong(part.substring(2), 16)
                        : Double.parseDouble(part))
            .toArray());
  }

  private static Json describe(Emulator emulator, Json result) {
    List<Json> rows =
        emulator.program().machine().units().stream()
            .map(
                unit ->
                    new Json()
                        .with("name", unit.name())
                        .with("operations", emulator.operations(unit))
                        .with("occupancy", emulator.occupancy(unit)))
            .toList();
    return result.with("cycles", emulator.cycles()).with("units", rows);
  }

  private static String describe(Emulator emulator) {
    StringBuilder text = new StringBuilder("cycles: " + emulator.cycles() + "\n");
    for (Unit unit : emulator.program().machine().units()) {
      if (unit.kind() != Unit.Kind.STREAM || emulator.operations(unit) > 0) {
        text.append(
            String.format(
                Locale.ROOT,
                "%-22s %12d operations %6.1f%%\n",
                unit,
                emulator.operations(unit),
                100 * emulator.occupancy(unit)));
      }
    }
    return text.toString();
  }
}
