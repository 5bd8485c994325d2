package dev.lockstep.cli.kernel;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.Foreknown;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep compile}. */
final class CompileCommand implements Command {
  private static final Option ARG =
      Flags.valued(null, "arg", "NAME=NUMBER", "build for this value of a parameter");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.KERNEL,
        "compile",
        List.of("FILE"),
        "Check a file, and write the code that a target builds from its kernels.",
        "examples/kernels/saxpy.cl --target cpu",
        KernelOptions.withBudget(
            KernelOptions.KERNEL,
            LaunchOptions.GLOBAL,
            LaunchOptions.LOCAL,
            LaunchOptions.OFFSET,
            ARG,
            Flags.OUTPUT));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    String chosen = KernelOptions.last(line, KernelOptions.KERNEL);
    String output = line.getOptionValue(Flags.OUTPUT, Terminal.STANDARD_STREAM);
    Grid grid = LaunchOptions.gridIfGiven(line);
    Map<String, String> texts = LaunchOptions.argumentTexts(line, ARG);
    boolean json = line.hasOption(Flags.JSON);
    try (Device device = KernelOptions.device(line, _ -> {})) {
      Program program =
          Program.compile(terminal.read(line.getArgs()[0]), KernelOptions.compiler(line));
      List<String> kernels = chosen == null ? program.kernelNames() : List.of(chosen);
      // A driver has one listing for all the kernels of a file.
      String listing =
          kernels.stream()
              .map(name -> device.build(program, name))
              .map(
                  kernel ->
                      kernel.listing(
                          new Foreknown(grid, NamedArguments.numbers(kernel.signature(), texts))))
              .distinct()
              .collect(Collectors.joining("\n"));
      if (!json || !output.equals(Terminal.STANDARD_STREAM)) {
        terminal.write(output, line.getArgList(), writer -> writer.append(listing));
      }
      if (json) {
        new Json()
            .with("target", KernelOptions.target(line))
            .with("kernels", kernels)
            .with("listing", listing)
            .print(terminal.out());
      } else if (kernels.isEmpty()) {
        terminal.err().append(program.source().name() + ": no errors, and no kernel to build\n");
      }
    }
    return true;
  }
}
