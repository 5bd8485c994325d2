package dev.lockstep.cli.kernel;

import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.InputException;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code lockstep run} for a kernel. */
final class RunCommand implements Command {
  private static final String SIZES = "N[,N[,N]]";
  private static final Option GLOBAL =
      Flags.valued(null, "global", SIZES, "the number of work-items in each dimension");
  private static final Option LOCAL =
      Flags.valued(null, "local", SIZES, "the size of a work-group");
  private static final Option OFFSET = Flags.valued(null, "offset", SIZES, "the first global id");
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
        KernelOptions.with(
            KernelOptions.KERNEL, GLOBAL, LOCAL, OFFSET, ARG, SAVE, TimeLimit.OPTION));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    Grid grid = grid(line);
    TimeLimit limit = TimeLimit.of(line);
    Map<String, String> texts = argumentTexts(line);
    List<Flags.Binding> saves = saves(line, texts);
    Flags.threads(line);
    if (KernelOptions.usesDriver(line) && !DriverProcess.isThisOne()) {
      return DriverProcess.run(line, terminal);
    }
    boolean json = line.hasOption(Flags.JSON);
    StringBuilder printed = new StringBuilder();
    // Left open after a failure: closing waits for a kernel that may never end.
    Device device =
        KernelOptions.device(
            line, json ? printed::append : text -> terminal.out().append(text).flush());
    Program program =
        Program.compile(terminal.read(line.getArgs()[0]), KernelOptions.compiler(line));
    CompiledKernel kernel = device.build(program, KernelOptions.last(line, KernelOptions.KERNEL));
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
    if (json) {
      new Json()
          .with("kernel", kernel.signature().name())
          .with("target", KernelOptions.target(line))
          .with("device", device.name())
          .with("work_items", grid.items())
          .with("seconds", seconds)
          .with("printed", printed.toString())
          .with("saved", saves.stream().map(save -> describe(save, arguments)).toList())
          .print(terminal.out());
    }
    device.close();
    return true;
  }

  private static Json describe(Flags.Binding save, NamedArguments arguments) {
    return new Json()
        .with("name", save.place())
        .with("file", save.file())
        .with("shape", IntStream.of(arguments.buffer(save.place()).shape()).boxed().toList());
  }

  private static Grid grid(CommandLine line) {
    if (!line.hasOption(GLOBAL)) {
      throw new UsageException("--global is needed: the number of work-items, as " + SIZES);
    }
    try {
      Grid grid = Grid.of(sizes(line, GLOBAL));
      grid = line.hasOption(LOCAL) ? grid.withLocal(sizes(line, LOCAL)) : grid;
      return line.hasOption(OFFSET) ? grid.withOffset(sizes(line, OFFSET)) : grid;
    } catch (InputException e) {
      throw new UsageException(e.diagnostics().getFirst().message());
    }
  }

  private static int[] sizes(CommandLine line, Option option) {
    String text = Flags.all(line, option).getLast();
    // A leading zero after a comma shows a thousands separator, as in 1,024.
    if (!text.matches("[0-9]{1,18}([,x](0|[1-9][0-9]{0,17})){0,2}")) {
      throw new UsageException(Flags.spelling(option) + " takes " + SIZES + ", not `" + text + "`");
    }
    return Stream.of(text.split("[,x]"))
        .mapToInt(size -> Math.clamp(Long.parseLong(size), 0, Integer.MAX_VALUE))
        .toArray();
  }

  private static Map<String, String> argumentTexts(CommandLine line) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (String[] pair : Flags.pairs(line, ARG)) {
      if (texts.put(pair[0], pair[1]) != null) {
        throw new UsageException("--arg " + pair[0] + " is given twice");
      }
    }
    return texts;
  }

  /** An array may replace the file that it came from, but no other input or output. */
  private static List<Flags.Binding> saves(CommandLine line, Map<String, String> texts) {
    List<Flags.Binding> saves = Flags.bindings(line, SAVE);
    List<String> taken = new ArrayList<>(line.getArgList());
    for (Flags.Binding save : saves) {
      String file = save.file().toString();
      if (file.equals(Terminal.STANDARD_STREAM)) {
        if (line.hasOption(Flags.JSON)) {
          throw new UsageException("--json and --save cannot both have standard output");
        }
        continue;
      }
      Map<String, String> others = new LinkedHashMap<>(texts);
      others.remove(save.place());
      Terminal.output(file, List.copyOf(others.values()));
      Path folder = Terminal.output(file, taken).toAbsolutePath().getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        throw InputException.ofFile(file, "write", new NoSuchFileException(file));
      }
      taken.add(file);
    }
    return saves;
  }
}
