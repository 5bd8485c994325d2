package dev.lockstep.cli.flow;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.kernel.KernelOptions;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Progress;
import dev.lockstep.core.Span;
import dev.lockstep.flow.Checkpoint;
import dev.lockstep.flow.Figures;
import dev.lockstep.flow.Flow;
import dev.lockstep.flow.Run;
import dev.lockstep.flow.Tuning;
import dev.lockstep.flow.output.Forces;
import dev.lockstep.targets.Device;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep flow}. */
final class FlowCommand implements Command {
  private static final Option STEPS =
      Flags.valued(
          null,
          "steps",
          "N",
          "stop at step N, counted from the start, and not at the steady state");
  private static final Option STEADY =
      Flags.valued(
          null,
          "steady",
          "CHANGE",
          "stop once velocities change less in a crossing; 1e-5 without --steps");
  private static final Option RESUME =
      Flags.valued(null, "resume", "FILE", "go on from a checkpoint");
  private static final Option EVERY =
      Flags.valued(null, "checkpoint-every", "SECONDS", "the time between checkpoints, not 60");
  private static final double USUAL_EVERY = 60;

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.KERNEL,
        "flow",
        List.of("cavity|channel"),
        "Simulate a flow by the lattice Boltzmann method.",
        "cavity --size 128 --re 1000 --image cavity.png",
        Stream.of(
                List.of(
                    SetupOptions.SIZE,
                    SetupOptions.RE,
                    SetupOptions.SPEED,
                    SetupOptions.PRECISION,
                    SetupOptions.COLLISION,
                    SetupOptions.MASK,
                    STEPS,
                    STEADY),
                FlowFiles.ALL,
                List.of(EVERY, RESUME),
                // A flow has no source for -I and -D to apply to.
                KernelOptions.with().stream().filter(Option::hasLongOpt).toList())
            .flatMap(List::stream)
            .toList());
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    long steps = Values.whole(line, STEPS, 0, Long.MAX_VALUE, -1);
    double tolerance = Values.aboveZero(line, STEADY, steps < 0 ? Run.USUAL_TOLERANCE : 0);
    double every = Values.aboveZero(line, EVERY, USUAL_EVERY);
    checkFiles(line);
    try (Device device = KernelOptions.device(line, _ -> {});
        Flow flow = start(line, device, steps)) {
      FlowFiles.text(line, FlowFiles.SOURCE, terminal, out -> out.append(flow.source()));
      Run run = new Run(flow, steps < 0 ? Run.usualEnd(flow) : steps, tolerance);
      Forces forces = new Forces(flow);
      if (line.hasOption(FlowFiles.FORCES) && !forces.hasObstacles()) {
        throw new UsageException("--forces needs a channel with obstacles, from --mask");
      }
      try (Progress progress = Progress.of("warming up")) {
        proceed(line, flow, run, forces, every, progress);
      }
      FlowFiles.writeFields(line, flow, terminal);
      FlowFiles.text(line, FlowFiles.FORCES, terminal, forces::write);
      FlowReport report = new FlowReport(flow, run, forces, device);
      if (line.hasOption(Flags.JSON)) {
        report.json().with("target", KernelOptions.target(line)).print(terminal.out());
      } else {
        Outputs.summary(line, FlowFiles.TEXTS, terminal).append(report.text()).flush();
      }
    }
    return true;
  }

  /** A checkpoint may replace the one that the run came from. */
  private static void checkFiles(CommandLine line) {
    if (line.hasOption(EVERY) && !line.hasOption(FlowFiles.CHECKPOINT)) {
      throw new UsageException("--checkpoint-every needs --checkpoint");
    }
    Outputs.check(line, FlowFiles.ALL, Values.all(line, SetupOptions.MASK), FlowFiles.TEXTS);
    List<Option> others =
        FlowFiles.ALL.stream().filter(option -> !option.equals(FlowFiles.CHECKPOINT)).toList();
    Outputs.check(line, others, Values.all(line, RESUME), FlowFiles.TEXTS);
  }

  private static Flow start(CommandLine line, Device device, long steps) {
    String file = Values.last(line, RESUME);
    if (file == null) {
      return SetupOptions.kind(line).start(SetupOptions.setup(line), device, Tuning.BEST);
    }
    Checkpoint checkpoint = Checkpoint.open(Path.of(file));
    SetupOptions.checkAgainst(line, checkpoint.setup(), file);
    if (steps >= 0 && steps < checkpoint.steps()) {
      throw new InputException(
          Diagnostic.error(
                  Span.ofFile(file),
                  "checkpoint",
                  "it is at step " + checkpoint.steps() + " already")
              .withFix(
                  "--steps counts from the start; for "
                      + steps
                      + " more, give "
                      + (checkpoint.steps() + steps)));
    }
    return checkpoint.resume(device, Tuning.BEST);
  }

  private static void proceed(
      CommandLine line, Flow flow, Run run, Forces forces, double every, Progress progress) {
    String checkpoint = Values.last(line, FlowFiles.CHECKPOINT);
    long period = line.hasOption(FlowFiles.FORCES) ? forces.period() : Long.MAX_VALUE;
    double saved = 0;
    do {
      run.proceed(period);
      if (line.hasOption(FlowFiles.FORCES) && flow.steps() % period == 0) {
        forces.record();
      }
      if (checkpoint != null && (run.isOver() || run.seconds() - saved >= every)) {
        Checkpoint.write(Path.of(checkpoint), flow);
        saved = run.seconds();
      }
      progress.at(run.done(), 1);
      progress.say("step " + flow.steps() + ", " + Figures.brief(run.mlups()) + " MLUPS");
    } while (!run.isOver());
  }
}
