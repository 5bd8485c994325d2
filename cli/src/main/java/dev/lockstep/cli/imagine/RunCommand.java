package dev.lockstep.cli.imagine;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Tensor;
import dev.lockstep.core.TensorFile;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.check.Checker;
import dev.lockstep.imagine.emu.Simulator;
import dev.lockstep.imagine.isa.Unit;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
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
  private static final Option LIMIT =
      Flags.valued(null, "max-cycles", "N", "fail after N cycles, not " + Simulator.DEFAULT_LIMIT);
  public static final List<Option> OPTIONS =
      List.of(ImagineCommands.MACHINE, ARG, SAVE, LIMIT, Flags.JSON);

  private static final Pattern NUMBER =
      Pattern.compile("0x\\p{XDigit}{1,8}|[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.IMAGINE,
        "run",
        List.of("FILE"),
        "Simulate a listing, and report its cycles and each unit's occupancy.",
        "examples/imagine/scale.uc --arg x=1,2,3,4,5,6,7,8 --arg factor=2.5 --save y=-",
        OPTIONS);
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    List<String[]> saves = Values.pairs(line, SAVE);
    boolean printsData = checkSaves(saves, line);
    Listing listing = ImagineCommands.read(line, terminal);
    terminal.report(Imagine.unknownLines(listing));
    Imagine imagine = load(listing, line, path -> path);
    Simulator simulator = imagine.simulator();
    terminal.report(Checker.check(simulator.code()).stream().map(Diagnostic::asWarning).toList());
    terminal.report(imagine.unbound());
    // A wrong name is better found before a long run.
    saves.forEach(save -> imagine.words(save[0]));
    imagine.run();
    for (String[] save : saves) {
      Tensor numbers = imagine.numbers(save[0]);
      if (save[1].equals(Terminal.STANDARD_STREAM)) {
        terminal.write(save[1], List.of(), out -> TensorFile.writeCsv(numbers, out));
      } else {
        TensorFile.write(Path.of(save[1]), numbers);
      }
    }
    report(simulator, line.hasOption(Flags.JSON), printsData ? terminal.err() : terminal.out());
    return true;
  }

  /** Makes a machine that is ready to run, with the options' files where {@code files} says. */
  public static Imagine load(Listing listing, CommandLine line, UnaryOperator<Path> files) {
    long limit = Values.whole(line, LIMIT, 1, Long.MAX_VALUE, Simulator.DEFAULT_LIMIT);
    Imagine imagine = new Imagine(listing, ImagineCommands.machine(line, files));
    imagine.simulator().limit(limit);
    Values.pairs(line, ARG).forEach(pair -> imagine.bind(pair[0], numbers(pair[1], files)));
    return imagine;
  }

  /**
   * Refuses outputs that would replace an input or each other, and tells whether one is printed.
   */
  private static boolean checkSaves(List<String[]> saves, CommandLine line) {
    List<String> taken = new ArrayList<>(ImagineCommands.inputs(line));
    boolean printsData = false;
    for (String[] save : saves) {
      if (save[1].equals(Terminal.STANDARD_STREAM)) {
        printsData = true;
      } else {
        taken.add(Outputs.path(save[1], taken).toString());
      }
    }
    if (printsData && line.hasOption(Flags.JSON)) {
      throw new UsageException("--json and --save cannot both have standard output");
    }
    return printsData;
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

  private static void report(Simulator simulator, boolean asJson, PrintWriter out) {
    List<Unit> units = simulator.code().machine().units();
    if (asJson) {
      List<Json> rows =
          units.stream()
              .map(
                  unit ->
                      new Json()
                          .with("name", unit.name())
                          .with("operations", simulator.operations(unit))
                          .with("occupancy", simulator.occupancy(unit)))
              .toList();
      new Json().with("cycles", simulator.cycles()).with("units", rows).print(out);
      return;
    }
    out.append("cycles: " + simulator.cycles() + "\n");
    for (Unit unit : units) {
      if (unit.kind() != Unit.Kind.STREAM || simulator.operations(unit) > 0) {
        out.append(
            String.format(
                Locale.ROOT,
                "%-22s %12d operations %6.1f%%\n",
                unit,
                simulator.operations(unit),
                100 * simulator.occupancy(unit)));
      }
    }
  }
}
