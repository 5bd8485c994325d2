package dev.lockstep.cli.showcase;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.Values;
import dev.lockstep.core.Progress;
import dev.lockstep.measure.showcase.Exhibit;
import dev.lockstep.measure.showcase.Pair;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.targets.Targets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep showcase}. */
public final class ShowcaseCommand implements Command {
  private static final Option TARGET = Flags.valued(null, "target", "T", "run on this target only");
  private static final String ROW = "%-10s %-8s %-8s %9s %9s %10s %11s\n";

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.KERNEL,
        "showcase",
        List.of("[FOLDER]"),
        "Run the five kernels of examples/showcase on every target, and check their results.",
        "--target vc4",
        List.of(TARGET, Flags.JSON));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Path folder =
        line.getArgList().isEmpty()
            ? Path.of(System.getProperty("lockstep.root", ""), "examples", "showcase")
            : Path.of(line.getArgList().getFirst());
    List<String> targets = Targets.spellings();
    if (line.hasOption(TARGET)) {
      targets = List.of(Values.choice(line, TARGET, targets.toArray(String[]::new)));
    }
    List<Pair> pairs = new ArrayList<>();
    try (Progress progress = Progress.of("starting")) {
      for (Exhibit exhibit : Exhibit.values()) {
        for (String target : targets) {
          progress.say(exhibit.spelling() + " on " + target);
          pairs.add(Pair.run(folder, exhibit, Targets.named(target)));
          progress.at(pairs.size(), Exhibit.values().length * targets.size());
        }
      }
    }
    pairs.forEach(pair -> terminal.report(pair.reason()));
    if (line.hasOption(Flags.JSON)) {
      new Json()
          .with("pairs", pairs.stream().map(ShowcaseCommand::json).toList())
          .print(terminal.out());
    } else {
      terminal
          .out()
          .append(
              ROW.formatted(
                  "kernel", "target", "result", "error", "allowed", "cycles", "host bytes"));
      pairs.forEach(pair -> terminal.out().append(row(pair).stripTrailing()).append('\n'));
      terminal.out().append(count(pairs, Pair.Verdict.RIGHT) + " of " + pairs.size() + " right\n");
    }
    long skipped = count(pairs, Pair.Verdict.SKIPPED);
    if (skipped > 0) {
      terminal.err().append("Target opencl was skipped, as no OpenCL driver is installed.\n");
    }
    return count(pairs, Pair.Verdict.RIGHT) + skipped == pairs.size();
  }

  private static long count(List<Pair> pairs, Pair.Verdict verdict) {
    return pairs.stream().filter(pair -> pair.verdict() == verdict).count();
  }

  private static String result(Pair pair) {
    return pair.verdict().name().toLowerCase(Locale.ROOT);
  }

  private static String brief(double number) {
    return number == 0
        ? "0"
        : Double.isNaN(number) ? "" : String.format(Locale.ROOT, "%.1e", number);
  }

  private static String row(Pair pair) {
    EmulatedDevice.Cost cost = pair.cost();
    return ROW.formatted(
        pair.exhibit().spelling(),
        pair.target().spelling(),
        result(pair),
        brief(pair.error()),
        brief(pair.tolerance()),
        cost == null ? "" : cost.cycles(),
        cost == null ? "" : cost.hostBytes());
  }

  private static Json json(Pair pair) {
    EmulatedDevice.Cost cost = pair.cost();
    return new Json()
        .with("kernel", pair.exhibit().spelling())
        .with("target", pair.target().spelling())
        .with("result", result(pair))
        .with("error", Double.isNaN(pair.error()) ? null : pair.error())
        .with("tolerance", pair.tolerance())
        .with("cycles", cost == null ? null : cost.cycles())
        .with("host_bytes", cost == null ? null : cost.hostBytes());
  }
}
