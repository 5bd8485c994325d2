package dev.lockstep.cli.kernel;

import static java.util.Objects.requireNonNull;

import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Source;
import dev.lockstep.core.Traceable;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.targets.Foreknown;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** A kernel that is built by the options of {@code run}, and held just before it would start. */
public final class KernelLaunch {
  private static final Option ARG = Flags.valued(null, "arg", "NAME=VALUE", "");
  private static final Option SAVE = Flags.valued(null, "save", "NAME=FILE", "");

  public static final List<Option> OPTIONS = LaunchOptions.with(ARG, SAVE);

  private static final int LINES_SHOWN = 256;

  private final CommandLine line;
  private final UnaryOperator<Path> finder;
  private final StringBuilder printed = new StringBuilder();
  private final Program program;
  private final Device device;
  private final CompiledKernel kernel;
  private final @Nullable Grid grid;
  private final Map<String, String> texts;

  /** Leaves a launch as soon as its machine is loaded. */
  private static final class Loaded extends RuntimeException {
    final Traceable machine;

    Loaded(Traceable machine) {
      super(null, null, false, false);
      this.machine = machine;
    }
  }

  /** Builds a source's kernel. The files that the options name are where {@code finder} says. */
  public KernelLaunch(Source source, CommandLine line, UnaryOperator<Path> finder) {
    if (KernelOptions.usesDriver(line)) {
      throw new UsageException("a driver cannot be looked into; choose an emulated machine");
    }
    this.line = line;
    this.finder = finder;
    program = compile(source, line, finder);
    device = KernelOptions.device(line, printed::append);
    kernel = device.build(program, Values.last(line, KernelOptions.KERNEL));
    grid = LaunchOptions.gridIfGiven(line);
    texts = LaunchOptions.argumentTexts(line, ARG);
  }

  private static Program compile(Source source, CommandLine line, UnaryOperator<Path> finder) {
    Program.Options given = KernelOptions.compiler(line);
    return Program.compile(
        source,
        new Program.Options(given.includePath().stream().map(finder).toList(), given.defines()));
  }

  /** Compiles a kernel as {@code compile --testcase} does. */
  public static String solution(
      Source source, CommandLine line, UnaryOperator<Path> finder, Testcase testcase) {
    return CompileCommand.solution(compile(source, line, finder), line, testcase).text();
  }

  public String target() {
    return KernelOptions.target(line);
  }

  /** Tells whether the options give a whole launch, and not only what {@code compile} takes. */
  private boolean isComplete() {
    return grid != null
        && kernel.signature().parameters().stream()
            .allMatch(parameter -> texts.containsKey(parameter.name()));
  }

  private NamedArguments arguments() {
    return new NamedArguments(program, kernel.signature(), texts, finder);
  }

  public String listing() {
    return kernel.listing(
        (grid != null && isComplete())
            ? Foreknown.of(kernel.signature(), grid, kernel.bind(arguments().values()))
            : new Foreknown(grid, NamedArguments.numbers(kernel.signature(), texts)));
  }

  /** Returns the machine with the kernel and its arguments in it, if the target emulates one. */
  public Optional<Traceable> machine() {
    if (grid == null || !isComplete() || !(device instanceof EmulatedDevice emulated)) {
      return Optional.empty();
    }
    emulated.onLaunch(
        machine -> {
          throw new Loaded(machine.fork());
        });
    try {
      kernel.launch(grid, arguments().values());
      return Optional.empty();
    } catch (Loaded loaded) {
      return Optional.of(loaded.machine);
    } finally {
      emulated.onLaunch(_ -> {});
    }
  }

  /**
   * Runs the launch, and returns what it prints and the first rows of the arrays that it writes.
   */
  public synchronized List<String> results() {
    NamedArguments arguments = arguments();
    printed.setLength(0);
    kernel.launch(requireNonNull(grid), arguments.values());
    List<String> lines = new ArrayList<>(printed.toString().lines().limit(LINES_SHOWN).toList());
    for (Parameter parameter : kernel.signature().parameters()) {
      if (parameter.kind() == Parameter.Kind.OUTPUT) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        arguments
            .buffer(parameter.name())
            .save(Terminal.STANDARD_STREAM, new Terminal(InputStream.nullInputStream(), out, out));
        lines.add(parameter.name() + ":");
        text.toString().lines().limit(LINES_SHOWN).forEach(row -> lines.add("  " + row));
      }
    }
    return lines;
  }
}
