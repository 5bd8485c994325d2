package dev.lockstep.targets.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.Program;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Runs random kernels on the interpreter, on {@code cpu} and on the driver if there is one, and
 * compares what they write. {@code -Dkernels=10000} runs a long series, {@code
 * -Dkernels.first=SEED} starts it elsewhere, and {@code -Dkernels=1} also prints the kernel.
 */
class RandomKernelsTest {
  private static final long FIRST = Long.getLong("kernels.first", 0);
  private static final long COUNT = Long.getLong("kernels", RandomKernel.FAMILY);

  /** A long series gives each kernel one of these in turn, and a short one all our engines. */
  private static final List<String> TURNS =
      List.of(
          "cpu-vector",
          "cpu-scalar",
          "cpu-vector",
          "cpu-scalar-split",
          "cpu-vector",
          "cpu-vector-split",
          "cpu-vector");

  private final List<String> differences = new ArrayList<>();

  @Test
  void allEnginesAgree() {
    assertThat(CpuDevice.vectorBits()).as("the JVM's vector width").isPositive();
    for (long first = FIRST, end; first < FIRST + COUNT; first = end) {
      end = Math.min(FIRST + COUNT, (first / RandomKernel.FAMILY + 1) * RandomKernel.FAMILY);
      batches(first, end).forEach(this::check);
      System.out.printf(
          "seeds %d to %d, %s the driver: %d differences%n",
          FIRST, end - 1, Engines.DRIVER.isPresent() ? "with" : "without", differences.size());
    }
    assertThat(differences).isEmpty();
  }

  private void check(List<RandomKernel> batch) {
    Optional<CompiledKernel> outside =
        Engines.DRIVER.map(
            driver -> driver.build(Program.compile(RandomKernel.source(batch)), null));
    for (RandomKernel kernel : batch) {
      System.out.print(COUNT == 1 ? kernel.source() : "");
      Program program = Program.compile(kernel.source());
      Object[] expected = run(kernel, Engines.REFERENCE.build(program, null));
      outside.ifPresent(built -> compare(kernel, "the driver", expected, () -> built));
      Map<String, Device> engines = Engines.ours();
      if (COUNT > RandomKernel.FAMILY) {
        engines.keySet().retainAll(List.of(TURNS.get((int) (kernel.seed() % TURNS.size()))));
      }
      engines.forEach(
          (name, engine) -> compare(kernel, name, expected, () -> engine.build(program, null)));
    }
  }

  /**
   * A driver's time grows steeply with the barriers in a kernel, so one that has any goes alone.
   */
  private static Collection<List<RandomKernel>> batches(long first, long end) {
    return LongStream.range(first, end)
        .mapToObj(RandomKernel::new)
        .collect(Collectors.groupingBy(kernel -> kernel.hasBarriers() ? kernel.seed() : -1))
        .values();
  }

  private static Object[] run(RandomKernel kernel, CompiledKernel built) {
    Object[] arguments = kernel.arguments();
    built.launch(kernel.grid(), arguments);
    return arguments;
  }

  private void compare(
      RandomKernel kernel, String engine, Object[] expected, Supplier<CompiledKernel> build) {
    String problem;
    try {
      problem =
          Arrays.deepEquals(run(kernel, build.get()), expected) ? null : "writes other values";
    } catch (RuntimeException | LinkageError e) {
      problem = "fails with " + e;
    }
    if (problem != null) {
      differences.add("seed " + kernel.seed() + ": " + engine + " " + problem);
      System.out.println(differences.getLast());
    }
  }
}
