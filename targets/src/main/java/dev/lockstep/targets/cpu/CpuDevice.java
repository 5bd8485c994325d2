package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs kernels on the host's cores, as JVM bytecode in which work-items are vector lanes. That
 * needs the JVM option {@code --add-modules jdk.incubator.vector}; without it the code is scalar,
 * with the same results.
 */
public final class CpuDevice implements Device {
  /** A system property that, if true before the first kernel is built, keeps all code scalar. */
  public static final String NO_VECTORS = "lockstep.cpu.scalar";

  private final Options options;
  private final Consumer<String> printed;
  private final Crew crew;
  private @Nullable CpuKernel latest;

  /** Which of the two forms of code runs. Neither changes a result. */
  public enum Mode {
    /** Whichever is faster at the time. */
    ADAPTIVE,
    SCALAR,
    VECTOR
  }

  /**
   * How kernels are built and run.
   *
   * @param methodSize about how many operations go into one method
   */
  public record Options(int threads, Mode mode, int methodSize) {
    /** The JIT compiler gives up on the Vector API in methods that are much larger. */
    private static final int METHOD_SIZE = 300;

    public static Options of(int threads) {
      return new Options(threads, Mode.ADAPTIVE, METHOD_SIZE);
    }

    public Options with(Mode other) {
      return new Options(threads, other, methodSize);
    }
  }

  /** Makes a device that uses all cores, and drops the output of {@code printf}. */
  public CpuDevice() {
    this(Runtime.getRuntime().availableProcessors(), _ -> {});
  }

  public CpuDevice(int threads, Consumer<String> printed) {
    this(Options.of(threads), printed);
  }

  public CpuDevice(Options options, Consumer<String> printed) {
    this.options = options;
    this.printed = printed;
    crew = new Crew(options.threads());
  }

  /** Returns the width of the vectors that kernels can use, or 0 if the JVM has no Vector API. */
  public static int vectorBits() {
    return VectorApi.BITS;
  }

  @Override
  public String name() {
    return "cpu, " + options.threads() + (options.threads() == 1 ? " thread" : " threads");
  }

  @Override
  public CompiledKernel build(Program program, @Nullable String kernel) {
    latest = new CpuKernel(program.kernel(kernel, Arithmetic.IEEE), options, crew, printed);
    return latest;
  }

  /** Tells whether the kernel built last has settled on its scalar or its vector code. */
  public boolean isWarm() {
    return latest == null || latest.isWarm();
  }

  /** Says that long work is coming, so that another core can get the JVM ready for vector code. */
  public void expectLongWork() {
    Thread.ofPlatform()
        .daemon()
        .name("lockstep-vectorizer")
        .start(
            () -> {
              if (VectorApi.BITS > 0) {
                JitDirective.give();
              }
            });
  }

  public int threads() {
    return options.threads();
  }

  /**
   * Runs jobs on the device's threads, and returns when all are done. A job may launch this
   * device's kernels, and its launches then stay on its thread, in that core's cache. No job may
   * write what another reads or writes.
   */
  public void sideBySide(List<Runnable> jobs) {
    crew.share(jobs);
  }

  @Override
  public void close() {
    crew.dismiss();
  }
}
