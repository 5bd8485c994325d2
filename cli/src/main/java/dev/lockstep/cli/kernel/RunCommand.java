package dev.lockstep.cli.kernel;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Outputs;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.EmulatedDevice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep run} for a kernel. */
final class RunCommand implements Command {
  private static final Option ARG =
      Flags.valued(
          null, "arg", "NAME=VALUE", "FILE.npy, FILE.csv, zeros:COUNT, local:BYTES or NUMBER,...");
  private static final Option SAVE =
      Flags.valued(
          null, "save", "NAME=FILE", "write an array to FILE.npy, FILE.csv or - afterwards");

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.KERNEL,
        "run",
        List.of("FILE"),
        "Run a kernel once, between loading and saving its arrays.",
        "examples/kernels/saxpy.cl --global 8 --arg a=2 --arg x=examples/kernels/ramp.csv"
            + " --arg y=zeros:8 --save y=-",
        LaunchOptions.with(ARG, SAVE, TimeLimit.OPTION));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Grid grid = LaunchOptions.grid(line);
    TimeLimit limit = TimeLimit.of(line);
    Map<String, String> texts = LaunchOptions.argumentTexts(line, ARG);
    List<Values.Binding> saves = saves(line, texts);
    Values.threads(line);
    if (KernelOptions.usesDriver(line) && !DriverProcess.isThisOne()) {
      return DriverProcess.run("run", line, terminal);
    }
    boolean json = line.hasOption(Flags.JSON);
    StringBuilder printed = new StringBuilder();
    // Left open after a failure: closing waits for a kernel that may never end.
    Device device =
        KernelOptions.device(
            line, json ? printed::append : text -> terminal.out().append(text).flush());
    Program program =
        Program.compile(terminal.read(line.getArgs()[0]), KernelOptions.compiler(line));
    CompiledKernel kernel = device.build(program, Values.last(line, KernelOptions.KERNEL));
    NamedArguments arguments = new NamedArguments(program, kernel.signature(), texts);
    saves.forEach(save -> arguments.buffer(save.place()).checkSaving(save.file().toString()));
    double seconds =
        limit.run(
            kernel.signature(),
            () -> {
              kernel.launch(grid, arguments.values());
              device.finish();
            });
    saves.forEach(save -> arguments.buffer(save.place()).save(save.file().toString(), terminal));
    Map<String, Number> counts = counts(device);
    if (json) {
      Json result =
          new Json()
              .with("kernel", kernel.signature().name())
              .with("target", KernelOptions.target(line))
              .with("device", device.name())
              .with("work_items", grid.items())
              .with("seconds", seconds)
              .with("printed", printed.toString())
              .with("saved", saves.stream().map(save -> describe(save, arguments)).toList());
      counts.forEach(result::with);
      result.print(terminal.out());
    } else if (!counts.isEmpty()) {
      StringJoiner text = new StringJoiner(", ", device.name() + ": ", "\n");
      counts.forEach((name, count) -> text.add(count + " " + name.replace('_', ' ')));
      terminal.err().append(text.toString());
    }
    device.close();
    return true;
  }

  /** Returns what the launch cost on an emulated machine. */
  private static Map<String, Number> counts(Device device) {
    Map<String, Number> counts = new LinkedHashMap<>();
    if (device instanceof EmulatedDevice machine) {
      counts.putAll(machine.counts());
      counts.put("cycles", machine.cost().cycles());
      counts.put("host_bytes", machine.cost().hostBytes());
    }
    return counts;
  }

  private static Json describe(Values.Binding save, NamedArguments arguments) {
    return new Json()
        .with("name", save.place())
        .with("file", save.file())
        .with("shape", IntStream.of(arguments.buffer(save.place()).shape()).boxed().toList());
  }

  /** An array may replace the file that it came from, but no other input or output. */
  private static List<Values.Binding> saves(CommandLine line, Map<String, String> texts) {
    List<Values.Binding> saves = Values.bindings(line, SAVE);
    List<String> taken = new ArrayList<>(line.getArgList());
    for (Values.Binding save : saves) {
      String file = save.file().toString();
      if (file.equals(Terminal.STANDARD_STREAM)) {
        if (line.hasOption(Flags.JSON)) {
          throw new UsageException("--json and --save cannot both have standard output");
        }
        continue;
      }
      Map<String, String> others = new LinkedHashMap<>(texts);
      others.remove(save.place());
      Outputs.path(file, List.copyOf(others.values()));
      Outputs.path(file, taken);
      taken.add(file);
    }
    return saves;
  }
}
