package dev.lockstep.compiler;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.lower.Lowering;
import dev.lockstep.compiler.parse.Parser;
import dev.lockstep.compiler.tree.Routine;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.core.Threads;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file of OpenCL C, parsed and checked. Its kernels can be built for any target, from any thread.
 */
public final class Program {
  /**
   * The compiler recurses as deeply as a program nests. Only the pages that it touches are memory.
   */
  private static final long STACK_BYTES = 512L << 20;

  private final Source source;
  private final Options options;
  private final List<Routine> routines;
  private final boolean hasDoubles;
  private volatile @Nullable Program single;

  /**
   * What {@code -I} and {@code -D} give.
   *
   * @param defines each is {@code NAME} or {@code NAME=VALUE}
   */
  public record Options(List<Path> includePath, List<String> defines) {
    public static final Options NONE = new Options(List.of(), List.of());

    /** Returns the defines as directives. */
    public String directives() {
      StringBuilder text = new StringBuilder();
      for (String define : defines) {
        String line = define.replace('\n', ' ').replace('\r', ' ');
        text.append("#define ")
            .append(line.contains("=") ? line.replaceFirst("=", " ") : line + " 1")
            .append(" /**/\n");
      }
      return text.toString();
    }
  }

  private Program(Source source, Options options, boolean hasDoubles) {
    this.source = source;
    this.hasDoubles = hasDoubles;
    this.options = options;
    routines =
        deeply(
            () ->
                Parser.parse(
                    List.of(Source.of("<command line>", options.directives()), source),
                    options.includePath(),
                    hasDoubles));
  }

  /**
   * Parses a source.
   *
   * @throws InputException with every mistake found
   */
  public static Program compile(Source source, Options options) {
    return new Program(source, options, true);
  }

  public static Program compile(String text) {
    return compile(Source.of("<text>", text), Options.NONE);
  }

  /** Runs a part of the compiler on a stack that its limits cannot overflow. */
  public static <T> T deeply(Supplier<T> work) {
    CompletableFuture<T> result =
        CompletableFuture.supplyAsync(
            work, task -> new Thread(null, task, "lockstep-compiler", STACK_BYTES).start());
    return Threads.await(result);
  }

  /**
   * Returns the program as a device without {@code cl_khr_fp64} reads it: 0.5 is a float.
   *
   * @throws InputException at each mention of a double
   */
  public Program withoutDoubles() {
    Program known = hasDoubles ? single : this;
    if (known == null) {
      known = new Program(source, options, false);
      single = known;
    }
    return known;
  }

  public Source source() {
    return source;
  }

  public Options options() {
    return options;
  }

  /** Returns the functions and kernels that it defines. */
  public List<Routine> routines() {
    return List.copyOf(routines);
  }

  public List<String> kernelNames() {
    return routines.stream()
        .filter(Routine::isKernel)
        .map(routine -> routine.name().text())
        .toList();
  }

  /**
   * Returns a kernel as IR that no pass has touched.
   *
   * @param name may be null if there is only one
   * @throws InputException if there is no such kernel, or it is recursive or too large
   */
  public Kernel kernel(@Nullable String name, Arithmetic arithmetic) {
    List<Routine> found =
        routines.stream()
            .filter(routine -> routine.isKernel() && (name == null || routine.name().is(name)))
            .toList();
    if (found.size() != 1) {
      String problem =
          name != null
              ? "no kernel named '" + name + "'"
              : found.isEmpty() ? "the file defines no kernel" : "the file has several kernels";
      throw new InputException(
          Diagnostic.error(Span.ofFile(source.name()), "kernel", problem)
              .withFix(
                  kernelNames().isEmpty()
                      ? "mark a function with __kernel"
                      : "name one of " + String.join(", ", kernelNames())));
    }
    return deeply(() -> Lowering.kernel(found.getFirst(), arithmetic));
  }
}
