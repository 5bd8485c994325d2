package dev.lockstep.targets.language;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.InputException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A kernel that goes wrong as it runs gets the same line and work-item from every engine. */
class FaultsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      out[i + 1] = 1;                                    | work-item 31 accesses element 32 of 'out', which has 32
      out[i] = out[i == 20 ? -1 : i] + 1;                | work-item 20 accesses element -1 of 'out', which has 32
      out[i == 9 ? 1L << 32 : i] = 1;                    | work-item 9 accesses
      int a[4] = {0}; out[i] = a[i == 7 ? 4 : i & 3];    | work-item 7 accesses
      local int a[15]; if (i < 16) a[i] = 1; barrier(1); out[i] = a[0]; | work-item 15 accesses element 15 of 'a', which has 15
      if (i == 31) vstore2((int2)(1), 0, out + i);       | work-item 31 accesses element 32 of 'out'
      if (i == 3) atomic_inc(out + 40);                  | work-item 3 accesses element 40 of 'out'
      *(i == 5 ? 0 : out + i) = 1;                       | work-item 5 uses a null or stray pointer
      if (i != 19) barrier(CLK_LOCAL_MEM_FENCE);         | reaches this barrier, and work-item 19 of the same group does not
      if (i == 2) return; barrier(CLK_LOCAL_MEM_FENCE);  | reaches this barrier, and work-item 2 of the same group does not
      for (int k = 0; k < 2 - (i == 4); k++) barrier(1); | reaches this barrier, and work-item 4 of the same group does not
      """)
  void namesTheLineAndTheWorkItem(String body, String message) {
    Program program =
        Program.compile(
            "kernel void k(global int *out) {\nint i = get_global_id(0);\n" + body + "\n}");
    Engines.ours()
        .forEach(
            (name, engine) ->
                assertThatThrownBy(
                        () ->
                            engine
                                .build(program, null)
                                .launch(Grid.of(32).withLocal(16), new int[32]),
                        name)
                    .as(name)
                    .isInstanceOf(InputException.class)
                    .hasMessageStartingWith("<text>:3:")
                    .hasMessageContaining(message));
  }
}
