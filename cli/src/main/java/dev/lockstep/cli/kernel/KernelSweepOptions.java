package dev.lockstep.cli.kernel;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.measure.sweep.KernelSweep;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The options of {@code sweep} for a kernel, which are those of {@code run} with lists in them. */
public final class KernelSweepOptions {
  private static final String SIZES = LaunchOptions.SIZES;
  private static final Option GLOBAL =
      Flags.valued(
          null,
          "global",
          SIZES,
          "a kernel's work-items; it may be repeated, and N may be as 4096/NAME");
  private static final Option LOCAL =
      Flags.valued(null, "local", SIZES, "its work-group, likewise");
  private static final Option ARG =
      Flags.valued(null, "arg", "NAME=VALUE", "an argument, as for run");

  /** The options to add to those for all OpenCL C, whose {@code -D} takes NAME=VALUE,VALUE. */
  public static final List<Option> ALL =
      List.of(KernelOptions.KERNEL, GLOBAL, LOCAL, ARG, TimeLimit.OPTION);

  public static final List<Option> ONLY_FOR_KERNELS =
      Stream.concat(
              ALL.stream(), KernelOptions.with().stream().filter(option -> !option.hasLongOpt()))
          .toList();

  private KernelSweepOptions() {}

  /** Returns the arguments, some of which are files. */
  public static List<String> files(CommandLine line) {
    return List.copyOf(LaunchOptions.argumentTexts(line, ARG).values());
  }

  public static boolean needsOwnProcess(CommandLine line) {
    return KernelOptions.usesDriver(line) && !DriverProcess.isThisOne();
  }

  public static boolean inOwnProcess(CommandLine line, Terminal terminal) {
    return DriverProcess.run("sweep", line, terminal);
  }

  public static KernelSweep subject(CommandLine line, Terminal terminal) {
    if (!line.hasOption(GLOBAL)) {
      throw new UsageException("--global is needed: the number of work-items, as " + SIZES);
    }
    Map<String, String> texts = LaunchOptions.argumentTexts(line, ARG);
    TimeLimit limit = TimeLimit.of(line);
    return new KernelSweep(
        terminal.read(line.getArgs()[0]),
        Values.last(line, KernelOptions.KERNEL),
        KernelOptions.compiler(line),
        Values.all(line, GLOBAL),
        Values.all(line, LOCAL),
        (program, kernel) -> new NamedArguments(program, kernel, texts).values(),
        limit::run);
  }
}
