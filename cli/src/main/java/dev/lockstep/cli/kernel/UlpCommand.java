package dev.lockstep.cli.kernel;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Spelling;
import dev.lockstep.measure.ulp.Accuracy;
import dev.lockstep.measure.ulp.ErrorPlot;
import dev.lockstep.measure.ulp.Precision;
import dev.lockstep.measure.ulp.Reference;
import dev.lockstep.measure.ulp.References;
import dev.lockstep.measure.ulp.Sample;
import dev.lockstep.measure.ulp.Subject;
import dev.lockstep.measure.ulp.Ulp;
import dev.lockstep.targets.Device;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** {@code lockstep ulp}. */
final class UlpCommand implements Command {
  private static final Option SOURCE =
      Flags.valued(
          null, "source", "FILE.cl", "measure a function of FILE.cl, not the built-in one");
  private static final Option FUNCTION =
      Flags.valued(null, "function", "NAME", "that function's name, if it is not FUNCTION");
  private static final Option PRECISION =
      Flags.valued(
          null, "precision", "P", "of a built-in function: single, the default, or double");
  private static final Option EXHAUSTIVE = Flags.flag(null, "exhaustive", "try all 2^32 floats");
  private static final Option SAMPLES =
      Flags.valued(null, "samples", "N", "try the special values and N random inputs");
  private static final Option PLOT =
      Flags.valued(null, "plot", "FILE.png", "draw the error against the input");

  private static final int FLOAT_SAMPLES = 1 << 22;

  /** The true values for a double take far longer. */
  private static final int DOUBLE_SAMPLES = 1 << 13;

  private static final int MOST_SAMPLES = 1 << 24;

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.KERNEL,
        "ulp",
        List.of("FUNCTION"),
        "Find the worst error of a math function, built-in or your own.",
        "exp2 --exhaustive --plot exp2.png",
        KernelOptions.with(SOURCE, FUNCTION, PRECISION, EXHAUSTIVE, SAMPLES, PLOT));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    String name = line.getArgList().getFirst();
    Path plot = plot(line);
    Subject subject = subject(name, line, terminal);
    int samples = samples(line, subject);
    try (Device device = KernelOptions.device(line, _ -> {})) {
      Ulp ulp = new Ulp(subject, device, Values.threads(line));
      Accuracy accuracy = line.hasOption(EXHAUSTIVE) ? ulp.exhaustive() : ulp.sampled(samples);
      String summary =
          String.format(
              Locale.ROOT,
              "%s in %s: at most %.4f ULP over %s%,d inputs",
              Values.text(line, FUNCTION, name),
              subject.precision().spelling(),
              accuracy.worst().error(),
              line.hasOption(EXHAUSTIVE) ? "all " : "a sample of ",
              accuracy.inputs());
      if (line.hasOption(Flags.JSON)) {
        json(subject, accuracy, device)
            .with("exhaustive", line.hasOption(EXHAUSTIVE))
            .print(terminal.out());
      } else {
        terminal.out().println(summary + ", on " + device.name());
        details(subject, accuracy, terminal.out());
      }
      if (plot != null) {
        ErrorPlot.write(plot, summary, accuracy);
      }
    }
    return true;
  }

  private static @Nullable Path plot(CommandLine line) {
    String file = Values.last(line, PLOT);
    if (file != null && !file.toLowerCase(Locale.ROOT).endsWith(".png")) {
      throw new UsageException("the plot's name must end in .png");
    }
    return file == null ? null : Outputs.path(file, Values.all(line, SOURCE));
  }

  private static Subject subject(String name, CommandLine line, Terminal terminal) {
    Reference reference = References.of(name).orElseThrow(() -> unknown(name));
    String source = Values.last(line, SOURCE);
    if (source == null && line.hasOption(FUNCTION)) {
      throw new UsageException("--function needs --source");
    }
    if (source != null && line.hasOption(PRECISION)) {
      throw new UsageException("with --source, the function's type decides the precision");
    }
    boolean single = Values.choice(line, PRECISION, "single", "double").equals("single");
    return source == null
        ? Subject.ofLibrary(name, single ? Precision.FLOAT : Precision.DOUBLE)
        : Subject.ofSource(
            reference,
            terminal.read(source),
            KernelOptions.compiler(line),
            Values.text(line, FUNCTION, name));
  }

  private static UsageException unknown(String name) {
    List<String> names = References.ALL.stream().map(Reference::name).toList();
    return new UsageException(
        "`"
            + name
            + "` is no function that can be measured; "
            + Spelling.nearest(name, names)
                .map(nearest -> "did you mean `" + nearest + "`?")
                .orElse("those are " + String.join(", ", names)));
  }

  private static int samples(CommandLine line, Subject subject) {
    boolean single = subject.precision() == Precision.FLOAT;

    if (line.hasOption(EXHAUSTIVE)
        && (line.hasOption(SAMPLES) || !single || subject.reference().operands().count() > 1)) {
      throw new UsageException("--exhaustive is for a function of one float, without --samples");
    }
    return (int)
        Values.whole(line, SAMPLES, 0, MOST_SAMPLES, single ? FLOAT_SAMPLES : DOUBLE_SAMPLES);
  }

  private static List<Double> arguments(Subject subject, Sample sample) {
    return Stream.of(sample.x(), sample.y()).limit(subject.reference().operands().count()).toList();
  }

  private static String shown(Subject subject, Sample sample) {
    return String.join(
        ", ", arguments(subject, sample).stream().map(subject.precision()::show).toList());
  }

  private static void details(Subject subject, Accuracy accuracy, PrintWriter out) {
    Sample worst = accuracy.worst();
    out.println("  worst input  " + shown(subject, worst));
    out.println("  result       " + subject.precision().show(worst.got()));
    out.println("  true value   " + Precision.DOUBLE.show(worst.expected()));
    accuracy
        .wrongZero()
        .ifPresent(zero -> out.println("  a zero has the wrong sign at " + shown(subject, zero)));
  }

  private static Json json(Subject subject, Accuracy accuracy, Device device) {
    Sample worst = accuracy.worst();
    return new Json()
        .with("function", subject.reference().name())
        .with("precision", subject.precision().spelling())
        .with("device", device.name())
        .with("max_ulp", worst.error())
        .with("input", arguments(subject, worst))
        .with("result", worst.got())
        .with("true_value", worst.expected())
        .with(
            "wrong_zero_at",
            accuracy.wrongZero().map(zero -> arguments(subject, zero)).orElse(null))
        .with("inputs", accuracy.inputs());
  }
}
