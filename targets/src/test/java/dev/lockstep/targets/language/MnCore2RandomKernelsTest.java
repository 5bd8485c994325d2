package dev.lockstep.targets.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.Program;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.targets.mncore2.stream.MnCore2Device;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs random kernels on MN-Core 2, and on the interpreter with that machine's arithmetic. {@code
 * -Dkernels=2000} runs a long series, and {@code -Dkernels.first=SEED} starts it elsewhere.
 */
class MnCore2RandomKernelsTest {
  private static final long FIRST = Long.getLong("kernels.first", 1);
  private static final long COUNT = Long.getLong("kernels", 12);

  /** The target has no atomic operations, so each stands for the sum of its operands. */
  private static final Program.Options WITHOUT_ATOMICS =
      new Program.Options(
          List.of(),
          Stream.concat(
                  Stream.of("add", "min", "max", "xor", "or", "and", "sub", "xchg")
                      .map(name -> "atomic_" + name + "(p,x)=(*(p) + (x))"),
                  Stream.of("atomic_inc(p)=(*(p))", "atomic_cmpxchg(p,x,y)=(*(p) + (x) + (y))"))
              .toList());

  @Test
  void theMachineAgreesWithTheInterpreter() {
    List<String> differences = new ArrayList<>();
    Map<String, Integer> refusals = new TreeMap<>();
    long seed = FIRST;
    for (long compared = 0; compared < COUNT && seed < FIRST + 2 * COUNT; seed++) {
      RandomKernel kernel = new RandomKernel(seed);
      try {
        if (!kernel.hasBarriers()) {
          differences.addAll(agrees(kernel) ? List.of() : List.of("seed " + seed));
          compared++;
        }
      } catch (InputException refused) {
        Diagnostic reason = refused.diagnostics().getFirst();
        assertThat(reason.rule()).as("seed %d: %s", seed, reason).isIn("target", "too-large");
        refusals.merge(reason.message().replaceAll("[0-9]+", "N"), 1, Integer::sum);
      }
    }
    System.out.printf("seeds %d to %d, refused: %s%n", FIRST, seed - 1, refusals);
    assertThat(differences).isEmpty();
    assertThat(seed).as("the seeds that it took").isLessThan(FIRST + 2 * COUNT);
  }

  private static boolean agrees(RandomKernel kernel) {
    Program program = Program.compile(Source.of("random.cl", kernel.source()), WITHOUT_ATOMICS);
    return RandomSeries.agrees(new MnCore2Device(), program, kernel.grid(), kernel::arguments);
  }
}
