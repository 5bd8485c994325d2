package dev.lockstep.cli.kernel;

import dev.lockstep.cli.BudgetFlags;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.imagine.ImagineCommands;
import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.Targets;
import dev.lockstep.targets.imagine.ImagineDevice;
import dev.lockstep.targets.vc4.Vc4Device;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The options of every command that reads OpenCL C, and what they select. */
public final class KernelOptions {
  public static final Option KERNEL =
      Flags.valued(null, "kernel", "NAME", "the kernel, if the file has several");
  private static final Option TARGET =
      Flags.valued(
          null, "target", "T", "cpu, the default; opencl for a driver; or an emulated machine");
  private static final Option DEVICE =
      Flags.valued(null, "device", "D", "the driver's device: its number or a part of its name");
  private static final Option QPUS =
      Flags.valued(null, "qpus", "N", "vc4: use N QPUs, from 1 to 12, the default");
  private static final Option INCLUDE =
      Flags.valued("I", null, "DIR", "look for included files in DIR");
  private static final Option DEFINE = Flags.valued("D", null, "NAME[=VALUE]", "define a macro");

  private static final int MOST_QPUS = 12;

  private KernelOptions() {}

  /** Returns a command's own options, followed by the shared ones. */
  public static List<Option> with(Option... own) {
    return Stream.concat(
            Stream.of(own),
            Stream.of(
                TARGET,
                DEVICE,
                QPUS,
                ImagineCommands.MACHINE,
                INCLUDE,
                DEFINE,
                Flags.THREADS,
                Flags.JSON))
        .toList();
  }

  /** Returns the same, and the options of the search for short code. */
  static List<Option> withBudget(Option... own) {
    return Stream.concat(with(own).stream(), BudgetFlags.ALL.stream()).toList();
  }

  /** Returns what {@code -I} and {@code -D} say. */
  public static Program.Options compiler(CommandLine line) {
    return new Program.Options(
        Values.all(line, INCLUDE).stream().map(Path::of).toList(), Values.all(line, DEFINE));
  }

  public static String target(CommandLine line) {
    return Values.choice(line, TARGET, Targets.spellings().toArray(String[]::new));
  }

  public static boolean usesDriver(CommandLine line) {
    return target(line).equals("opencl");
  }

  /**
   * Opens the device that {@code --target}, {@code --device} and {@code --threads} name.
   *
   * @param printed takes the output of {@code printf}, unless a driver prints it itself
   */
  public static Device device(CommandLine line, Consumer<String> printed) {
    if (line.hasOption(DEVICE) && !usesDriver(line)) {
      throw new UsageException("--device needs --target opencl");
    }
    Budget budget =
        BudgetFlags.ALL.stream().anyMatch(line::hasOption) ? BudgetFlags.budget(line) : null;
    Targets target = Targets.named(target(line));
    if (line.hasOption(ImagineCommands.MACHINE)) {
      if (target != Targets.IMAGINE || line.hasOption(QPUS)) {
        throw new UsageException("--machine needs --target imagine, and no --qpus");
      }
      return new ImagineDevice(
          ImagineCommands.machine(line), Objects.requireNonNullElse(budget, Budget.DEFAULT));
    }
    if (!line.hasOption(QPUS)) {
      return target.open(
          new Targets.Settings(Values.threads(line), printed, Values.last(line, DEVICE), budget));
    }
    if (target != Targets.VC4) {
      throw new UsageException("--qpus needs --target vc4");
    }
    return new Vc4Device(
        (int) Values.whole(line, QPUS, 1, MOST_QPUS, MOST_QPUS),
        Objects.requireNonNullElse(budget, Vc4Device.USUAL_BUDGET));
  }
}
