package dev.lockstep.targets.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.CompiledKernel;
import org.junit.jupiter.api.Test;

/** {@code sub_group_shuffle} on each of our engines, and programs without doubles. */
class SubGroupTest {
  private static final Program MIRROR =
      Program.compile(
          """
          kernel void mirror(global int *words, global long *longs, global float2 *pairs) {
            int i = get_global_id(0);
            uint lane = 7 - get_sub_group_local_id();
            words[i] = sub_group_shuffle((char)-i, lane) + sub_group_shuffle(1000 * i, 8);
            longs[i] = sub_group_shuffle((long)i << 32 | 5, lane);
            pairs[i] = sub_group_shuffle((float2)(i, 0.5f), lane);
          }
          """);

  @Test
  void workItemsExchangeWithinEights() {
    Engines.ours()
        .forEach(
            (name, engine) -> {
              int[] words = new int[32];
              long[] longs = new long[32];
              float[] pairs = new float[64];
              engine.build(MIRROR, null).launch(Grid.of(32).withLocal(16), words, longs, pairs);
              for (int i = 0; i < 32; i++) {
                assertThat(words[i]).as(name).isEqualTo(1000 * (i & -8) - (i ^ 7));
                assertThat(longs[i]).as(name).isEqualTo((long) (i ^ 7) << 32 | 5);
                assertThat(pairs[2 * i] + pairs[2 * i + 1]).as(name).isEqualTo((i ^ 7) + 0.5f);
              }
            });
  }

  @Test
  void aMissingSenderIsReported() {
    CompiledKernel kernel = Engines.REFERENCE.build(MIRROR, null);
    assertThatThrownBy(() -> kernel.launch(Grid.of(4), new int[4], new long[4], new float[8]))
        .hasMessageContaining("<text>:4:")
        .hasMessageContaining("takes from lane 7");
  }

  @Test
  void withoutDoublesLiteralsAreFloatsAndTheTypeIsRefused() {
    Program program =
        Program.compile(
            """
            kernel void sizes(global int *out) {
              out[0] = sizeof(0.5) + sizeof(1e3) + sizeof(0x1p3) + sizeof(1.f) + 0x1e0;
            #ifdef cl_khr_fp64
              out[0] = (double)1;
            #endif
            }
            """);
    int[] out = new int[1];
    Engines.REFERENCE.build(program.withoutDoubles(), null).launch(Grid.of(1), out);
    assertThat(out).containsExactly(16 + 0x1e0);
    assertThatThrownBy(Program.compile("\nkernel void k(global double2 *x) {}")::withoutDoubles)
        .hasMessageContaining("<text>:2:22: error: this target has no doubles");
  }
}
