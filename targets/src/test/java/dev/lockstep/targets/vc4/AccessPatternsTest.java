package dev.lockstep.targets.vc4;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.targets.ReferenceDevice;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Seeded kernels that move runs of cells at regular strides, which the general random kernels
 * hardly do. Each mix of sizes meets other tiles, runs and transfers. {@code -Dkernels=N} runs
 * more.
 */
class AccessPatternsTest {
  private static final int CELLS = 1 << 16;

  private static String among(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String source(Random random) {
    int run = Integer.parseInt(among(random, "1", "1", "2", "3", "4", "5", "9", "16", "17"));
    String[] orders = {"y * w + x", "x * h + y", "y * w + w - 1 - x"};
    String[] strides = {"" + run, "" + run, "" + (run + 1), "(n + " + run + ")"};
    return """
        #define EACH _Pragma("unroll") for (int j = 0; j < %d; j++)
        kernel void k(global int *cells, global const int *given, int n) {
          int x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
          int w = get_global_size(0), h = get_global_size(1), held[17];
          global %s *out = (global %2$s *)cells + (%s) * %s + 3;
          global const %s *in = (global const %5$s *)given + (%s) * %s + 1;
          EACH held[j] = in[j] + %s;
          %s { EACH out[j] = held[j]; %s }
        }"""
        .formatted(
            run,
            among(random, "int", "int", "int", "short", "uchar"),
            among(random, orders),
            among(random, strides),
            among(random, "int", "int", "ushort", "char"),
            among(random, among(random, orders), "y"),
            among(random, strides),
            among(random, "j", "out[j]"),
            among(random, "", "", "", "if (x > 0)", "if (y & 1)", "for (int t = 0; t < n; t++)"),
            among(
                random,
                "",
                "",
                "mem_fence(0); EACH held[j] += ((volatile global int *)given)[x + j]; EACH out[j] ^= held[j];"));
  }

  @Test
  void compiledKernelsAgreeWithTheInterpreter() {
    for (int seed = 0; seed < Integer.getInteger("kernels", 60); seed++) {
      Random random = new Random(31L * seed * seed + seed);
      String source = source(random);
      Program program = Program.compile(source);
      Grid grid =
          Grid.of(random.nextInt(1, 140), random.nextInt(1, 20)).withOffset(seed % 3, seed % 2);
      int[] given = random.ints(CELLS).toArray();
      int[] expected = random.ints(CELLS).toArray();
      int[] found = expected.clone();
      int n = random.nextInt(4);
      new ReferenceDevice(_ -> {}).build(program, null).launch(grid, expected, given, n);
      new Vc4Device(random.nextInt(1, 13), Budget.QUICK)
          .build(program, null)
          .launch(grid, found, given, n);
      assertThat(Arrays.mismatch(found, expected)).as("seed %d:%n%s", seed, source).isEqualTo(-1);
    }
  }
}
