package dev.lockstep.cli.flow;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.kernel.KernelOptions;
import dev.lockstep.cli.kernel.KernelSweepOptions;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.flow.Collision;
import dev.lockstep.flow.Precision;
import dev.lockstep.flow.cases.Case;
import dev.lockstep.flow.cases.Mask;
import dev.lockstep.measure.sweep.FlowSweep;
import dev.lockstep.measure.sweep.Records;
import dev.lockstep.measure.sweep.Results;
import dev.lockstep.measure.sweep.ResultsCsv;
import dev.lockstep.measure.sweep.Subject;
import dev.lockstep.measure.sweep.Sweep;
import dev.lockstep.measure.sweep.SweepPlot;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep sweep}. */
final class SweepCommand implements Command {
  private static final Option SIZES =
      Flags.valued(null, "size", "LIST", "a flow's sizes, as 64,128,64x64x64");
  private static final Option GROUPS =
      Flags.valued(null, "group", "LIST", "its work-groups on a driver, as 64x1,16x16");
  private static final Option PRECISIONS =
      Flags.valued(null, "precision", "LIST", "of single,double");
  private static final Option CSE =
      Flags.valued(null, "cse", "LIST", "of on,off: are common subexpressions eliminated");
  private static final Option PADDING =
      Flags.valued(null, "padding", "LIST", "of on,off: are rows padded to 128 bytes");
  private static final List<Option> OF_FLOWS =
      List.of(SIZES, GROUPS, PRECISIONS, CSE, PADDING, SetupOptions.COLLISION, SetupOptions.MASK);
  private static final Option SAMPLES =
      Flags.valued(null, "samples", "N", "time each setting N times, not 5");
  private static final Option COMPARE =
      Flags.valued(null, "compare", "FILE", "show another sweep's records beside a flow's");
  private static final Option CSV =
      Flags.valued(null, "csv", "FILE", "write a row for each setting");
  private static final Option RECORDS =
      Flags.valued(null, "records", "FILE", "write a Python list of settings and samples");
  private static final Option PLOT =
      Flags.valued(null, "plot", "FILE.png", "plot the rates against the memory's bandwidth");
  private static final List<Option> TEXTS = List.of(CSV, RECORDS);
  private static final int USUAL_SAMPLES = 5;

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.KERNEL,
        "sweep",
        List.of("cavity|channel|FILE.cl|RECORDS"),
        "Time a flow or a kernel in every combination of some settings.",
        "cavity --size 128,1024 --cse on --padding on --plot sweep.png",
        Stream.of(
                OF_FLOWS,
                KernelSweepOptions.ALL,
                KernelOptions.with(SAMPLES, COMPARE, CSV, RECORDS, PLOT))
            .flatMap(List::stream)
            .toList());
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    String operand = line.getArgs()[0];
    Optional<Case> flow = Case.named(operand);
    boolean isKernel = operand.toLowerCase(Locale.ROOT).endsWith(".cl");
    refuse(line, flow.isEmpty() ? OF_FLOWS : List.of(), "flows");
    refuse(line, isKernel ? List.of() : KernelSweepOptions.ONLY_FOR_KERNELS, "kernels");
    refuse(line, isKernel ? List.of(COMPARE) : List.of(), "flows");
    List<String> inputs =
        Stream.of(
                flow.isPresent() ? List.<String>of() : List.of(operand),
                Values.all(line, COMPARE),
                Values.all(line, SetupOptions.MASK),
                KernelSweepOptions.files(line))
            .flatMap(List::stream)
            .toList();
    Outputs.check(line, List.of(CSV, RECORDS, PLOT), inputs, TEXTS);
    if (isKernel && KernelSweepOptions.needsOwnProcess(line)) {
      return KernelSweepOptions.inOwnProcess(line, terminal);
    }
    List<Results> others =
        Values.all(line, COMPARE).stream().map(file -> read(file, terminal)).toList();
    PrintWriter summary =
        line.hasOption(Flags.JSON)
            ? new PrintWriter(Writer.nullWriter())
            : Outputs.summary(line, TEXTS, terminal);
    Results results =
        (flow.isEmpty() && !isKernel)
            ? read(operand, terminal)
            : measure(
                flow.isPresent()
                    ? flowSweep(line, flow.get())
                    : KernelSweepOptions.subject(line, terminal),
                line,
                summary);
    FlowFiles.text(line, CSV, terminal, out -> ResultsCsv.write(results, out));
    FlowFiles.text(line, RECORDS, terminal, out -> Records.write(results, out));
    List<Results> all = Stream.concat(Stream.of(results), others.stream()).toList();
    if (line.hasOption(PLOT)) {
      SweepPlot.write(Path.of(Values.all(line, PLOT).getLast()), all);
    }
    all.forEach(each -> summary.append(SweepReport.best(each)).flush());
    if (line.hasOption(Flags.JSON)) {
      SweepReport.json(results)
          .with("compared", others.stream().map(SweepReport::json).toList())
          .print(terminal.out());
    }
    return true;
  }

  private static void refuse(CommandLine line, List<Option> options, String purpose) {
    for (Option option : options) {
      if (line.hasOption(option)) {
        throw new UsageException(Flags.spelling(option) + " is for sweeps of " + purpose);
      }
    }
  }

  private static Results read(String file, Terminal terminal) {
    List<Diagnostic> warnings = new ArrayList<>();
    Results results = Records.read(terminal.read(file), warnings::add);
    terminal.report(warnings);
    return results;
  }

  private static Results measure(Subject subject, CommandLine line, PrintWriter summary) {
    int samples = (int) Values.whole(line, SAMPLES, 1, Sweep.MOST_SAMPLES, USUAL_SAMPLES);
    return new Sweep(subject, () -> KernelOptions.device(line, _ -> {}), samples)
        .run(trial -> summary.append(SweepReport.line(trial, subject.unit())).flush());
  }

  private static Subject flowSweep(CommandLine line, Case kind) {
    boolean onDriver = KernelOptions.usesDriver(line);
    if (line.hasOption(GROUPS) && !onDriver) {
      throw new UsageException(
          "--group needs --target opencl: on cpu, a kernel that cannot tell its work-group has none");
    }
    Mask mask = SetupOptions.mask(line, kind);
    return new FlowSweep(
        kind,
        mask,
        Values.choice(line, SetupOptions.COLLISION, List.of(Collision.values()), Collision.BGK),
        list(
            line,
            SIZES,
            "32,64,128,256,512,1024,2048,4096",
            text -> SetupOptions.size(SIZES, text, length -> kind.heightFor(length, mask))),
        list(
            line,
            GROUPS,
            onDriver ? "32,64,128,256" : "1",
            text -> SetupOptions.size(GROUPS, text, _ -> 1)),
        list(
            line,
            PRECISIONS,
            "single,double",
            text -> Values.named(PRECISIONS, text, List.of(Precision.values()))),
        switches(line, CSE),
        switches(line, PADDING));
  }

  private static List<Boolean> switches(CommandLine line, Option option) {
    return list(
        line,
        option,
        "on,off",
        text -> Values.named(option, text, List.of("on", "off")).equals("on"));
  }

  private static <T> List<T> list(
      CommandLine line, Option option, String usual, Function<String, T> reader) {
    String given = line.hasOption(option) ? String.join(",", Values.all(line, option)) : usual;
    return Stream.of(given.split(",", -1)).map(String::strip).map(reader).distinct().toList();
  }
}
