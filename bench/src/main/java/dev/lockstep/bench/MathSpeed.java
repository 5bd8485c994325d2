package dev.lockstep.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.lockstep.compiler.run.Grid;
import dev.lockstep.measure.ulp.Precision;
import dev.lockstep.measure.ulp.Reference;
import dev.lockstep.measure.ulp.References;
import dev.lockstep.measure.ulp.Subject;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Times the math library's float functions as vector code on one thread, beside SLEEF's AVX2
 * functions. It needs a C compiler, for the loop around SLEEF. The environment variable {@code
 * SLEEF} names its shared library, and {@code FUNCTIONS} may list the functions to time.
 */
final class MathSpeed {
  private static final int ELEMENTS = 1 << 14;
  private static final int TURNS = 15;
  private static final double WARM_UP_SECONDS = 0.15;
  private static final long IDLE_NANOS = 15_000_000;
  private static final double TURN_SECONDS = 0.005;

  /** SLEEF's grades, by stated error. The first that it has of a function is the peer. */
  private static final List<String> ACCURATE = List.of("u10", "", "u15", "u05");

  /** A function of one vector ignores the second, which only occupies a register. */
  private static final String LOOP =
      """
      #include <immintrin.h>
      void apply(__m256 (*f)(__m256, __m256), const __m256 *x, const __m256 *y, __m256 *result) {
        for (int i = 0; i < VECTORS; i++) result[i] = f(x[i], y[i]);
      }
      """;

  private final Arena arena;
  private final SymbolLookup sleef;
  private final MethodHandle loop;

  @SuppressWarnings("restricted")
  private MathSpeed(Arena arena) throws IOException, InterruptedException {
    this.arena = arena;
    sleef =
        SymbolLookup.libraryLookup(System.getenv().getOrDefault("SLEEF", "libsleef.so.3"), arena);
    Path source = Files.createTempFile("loop", ".c");
    Path library = Path.of(source + ".so");
    Files.writeString(source, LOOP.replace("VECTORS", Integer.toString(ELEMENTS / 8)));
    new ProcessBuilder("cc", "-O2", "-mavx2", "-shared", "-fPIC", "" + source, "-o", "" + library)
        .inheritIO()
        .start()
        .waitFor();
    loop =
        Linker.nativeLinker()
            .downcallHandle(
                SymbolLookup.libraryLookup(library, arena).findOrThrow("apply"),
                FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, ADDRESS));
    Files.delete(source);
    Files.delete(library);
  }

  static void measure() {
    String chosen = System.getenv("FUNCTIONS");
    try (Arena arena = Arena.ofConfined();
        Device device =
            new CpuDevice(CpuDevice.Options.of(1).with(CpuDevice.Mode.VECTOR), _ -> {})) {
      MathSpeed speed = new MathSpeed(arena);
      System.out.printf(
          "10^9 results a second of CPU time, with vectors of %d bits.%n%n",
          CpuDevice.vectorBits());
      System.out.println("| Function | Lockstep | SLEEF | Grade | Ratio | SLEEF u35 |");
      System.out.println("|---|---|---|---|---|---|");
      References.ALL.stream()
          .filter(
              function -> chosen == null || List.of(chosen.split(" ")).contains(function.name()))
          .forEach(function -> speed.row(function, device));
    } catch (IllegalArgumentException e) {
      System.out.println("Skipped: " + e.getMessage() + ". Set SLEEF to its shared library.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void row(Reference function, Device device) {
    SplittableRandom random = new SplittableRandom(1);
    float[] x = new float[ELEMENTS];
    float[] y = new float[ELEMENTS];
    float[] results = new float[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++) {
      x[i] = (float) random.nextDouble(function.from(), function.to());
      y[i] = (float) random.nextDouble(function.from(), function.to());
    }
    CompiledKernel kernel =
        device.build(Subject.ofLibrary(function.name(), Precision.FLOAT).program(), null);
    Grid grid = Grid.of(ELEMENTS);
    Runnable ours = () -> kernel.launch(grid, x, y, results);
    warmUp(ours);
    Optional<String> grade =
        ACCURATE.stream().filter(g -> find(function, g).isPresent()).findFirst();
    List<Runnable> tasks =
        Stream.concat(
                Stream.of(ours),
                Stream.concat(grade.stream(), Stream.of("u35"))
                    .flatMap(each -> find(function, each).stream())
                    .map(address -> peer(address, x, y)))
            .toList();
    double[][] rates = new double[tasks.size()][TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
      for (int task = 0; task < tasks.size(); task++) {
        rates[task][turn] = rate(tasks.get(task), TURN_SECONDS);
      }
    }
    double[] medians = Arrays.stream(rates).mapToDouble(Stopwatch::median).toArray();
    System.out.printf(
        "| %s | %.2f | %s | %s |%n",
        function.name(),
        medians[0],
        grade
            .map(each -> "%.2f | %s | %.2f".formatted(medians[1], each, medians[0] / medians[1]))
            .orElse(" | | "),
        medians.length > 2 ? "%.2f".formatted(medians[2]) : "");
  }

  private Optional<MemorySegment> find(Reference function, String grade) {
    return sleef.find("Sleef_" + function.name() + "f8_" + grade + "avx2");
  }

  private Runnable peer(MemorySegment function, float[] x, float[] y) {
    return MethodHandleProxies.asInterfaceInstance(
        Runnable.class,
        MethodHandles.insertArguments(loop, 0, function, aligned(x), aligned(y), aligned(x)));
  }

  private MemorySegment aligned(float[] values) {
    return arena
        .allocate(JAVA_FLOAT.scale(0, ELEMENTS), 64)
        .copyFrom(MemorySegment.ofArray(values));
  }

  /** Runs a task until the JIT compiler's threads have been idle for two periods in a row. */
  private static void warmUp(Runnable task) {
    for (int idle = 0; idle < 2; ) {
      long before = nanosOfOtherThreads();
      rate(task, WARM_UP_SECONDS);
      idle = nanosOfOtherThreads() - before < IDLE_NANOS ? idle + 1 : 0;
    }
  }

  private static long nanosOfOtherThreads() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() - ownNanos();
  }

  private static long ownNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  /** CPU time leaves out the other programs of a busy machine. */
  private static double rate(Runnable task, double seconds) {
    long start = ownNanos();
    long results = 0;
    long nanos;
    do {
      for (int i = 0; i < 16; i++, results += ELEMENTS) {
        task.run();
      }
      nanos = ownNanos() - start;
    } while (nanos < seconds * 1e9);
    return (double) results / nanos;
  }
}
