package dev.lockstep.cli.kernel;

import dev.lockstep.cli.BudgetFlags;
import dev.lockstep.cli.Command;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Json;
import dev.lockstep.cli.Target;
import dev.lockstep.cli.Terminal;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.Values;
import dev.lockstep.cli.vc4.CompiledOutput;
import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.Targets;
import dev.lockstep.targets.mncore2.MnCore2Compiler;
import dev.lockstep.targets.mncore2.Tensors;
import dev.lockstep.targets.mncore2.pack.Packed;
import dev.lockstep.targets.vc4.Vc4Device;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** {@code lockstep compile}. */
final class CompileCommand implements Command {
  private static final Option ARG =
      Flags.valued(null, "arg", "NAME=NUMBER", "build for this value of a parameter");
  private static final Option TESTCASE =
      Flags.valued(null, "testcase", "TESTCASE", "mncore2: write a solution of TESTCASE");
  private static final Option CONTEST =
      Flags.flag(null, "contest", "with --testcase: memory starts at zero, and MVs finish at once");

  private static final int WORTH_A_HINT = 20;

  @Override
  public Syntax syntax() {
    return new Syntax(
        Target.KERNEL,
        "compile",
        List.of("FILE"),
        "Check a file, and write the code that a target builds from its kernels.",
        "examples/kernels/saxpy.cl --target cpu",
        LaunchOptions.with(ARG, TESTCASE, CONTEST, Flags.OUTPUT));
  }

  @Override
  public boolean run(CommandLine line, Terminal terminal) {
    String chosen = Values.last(line, KernelOptions.KERNEL);
    String output = Values.file(line, Flags.OUTPUT);
    Grid grid = LaunchOptions.gridIfGiven(line);
    Map<String, String> texts = LaunchOptions.argumentTexts(line, ARG);
    Testcase testcase = testcase(line, terminal);
    Program.Options options = KernelOptions.compiler(line);
    Json result = new Json().with("target", KernelOptions.target(line));
    try (Device device = KernelOptions.device(line, _ -> {})) {
      Program program =
          Program.compile(
              terminal.read(line.getArgs()[0]),
              testcase == null
                  ? options
                  : MnCore2Compiler.optionsFor(Tensors.of(testcase), options));
      List<String> kernels = chosen == null ? program.kernelNames() : List.of(chosen);
      Function<Kernel.Signature, Foreknown> known =
          signature -> new Foreknown(grid, NamedArguments.numbers(signature, texts));
      result.with("kernels", kernels);
      String listing;
      if (testcase == null) {
        // A driver has one listing for all the kernels of a file.
        listing =
            kernels.stream()
                .map(name -> device.build(program, name))
                .map(kernel -> kernel.listing(known.apply(kernel.signature())))
                .distinct()
                .collect(Collectors.joining("\n"));
      } else {
        Packed solution = solution(program, line, testcase);
        listing = solution.text();
        result.with("lines", solution.lines());
        if (solution.lines() > WORTH_A_HINT && !statesRanges(program.source())) {
          terminal
              .err()
              .append(
                  "note: ranges that are stated with __builtin_assume often give much shorter code\n");
        }
      }
      boolean json = line.hasOption(Flags.JSON);
      if (!json || !output.equals(Terminal.STANDARD_STREAM)) {
        List<String> inputs = new ArrayList<>(line.getArgList());
        inputs.addAll(Values.all(line, TESTCASE));
        if (device instanceof Vc4Device && !output.equals(Terminal.STANDARD_STREAM)) {
          CompiledOutput.write(kernels.size(), listing, output, inputs, terminal);
        } else {
          terminal.write(output, inputs, writer -> writer.append(listing));
        }
      }
      if (json) {
        result.with("listing", listing).print(terminal.out());
      } else if (kernels.isEmpty()) {
        terminal.err().append(program.source().name() + ": no errors, and no kernel to build\n");
      }
    }
    return true;
  }

  static Packed solution(Program program, CommandLine line, Testcase testcase) {
    String chosen = Values.last(line, KernelOptions.KERNEL);
    Map<String, String> texts = LaunchOptions.argumentTexts(line, ARG);
    Map<Integer, Long> numbers =
        texts.isEmpty()
            ? Map.of()
            : NamedArguments.numbers(program.kernel(chosen, Arithmetic.IEEE).signature(), texts);
    return MnCore2Compiler.compile(
        program,
        chosen,
        testcase,
        new Foreknown(LaunchOptions.gridIfGiven(line), numbers),
        line.hasOption(CONTEST),
        BudgetFlags.budget(line));
  }

  private static boolean statesRanges(Source source) {
    return IntStream.rangeClosed(1, source.lineCount())
        .anyMatch(number -> source.line(number).contains("__builtin_assume"));
  }

  private static @Nullable Testcase testcase(CommandLine line, Terminal terminal) {
    String testcase = Values.last(line, TESTCASE);
    if (testcase != null && Targets.named(KernelOptions.target(line)) != Targets.MNCORE2) {
      throw new UsageException("--testcase needs --target mncore2");
    }
    if (testcase == null && line.hasOption(CONTEST)) {
      throw new UsageException("--contest needs --testcase");
    }
    return testcase == null ? null : Testcase.parse(terminal.read(testcase));
  }
}
