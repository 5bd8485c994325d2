package dev.lockstep.compiler.pass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Bounds;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.ir.Verifier;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.Interpreter;
import dev.lockstep.core.InputException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlatteningTest {
  private static final Optimizer OPTIMIZER = new Optimizer(Arithmetic.IEEE, 24, 0);

  private static Kernel kernel(String body) {
    String source =
        "kernel void k(global int *y, global const int *x, int n, float f) {\n"
            + "int i = get_global_id(0);\n"
            + body
            + "}";
    return OPTIMIZER.reorder(
        OPTIMIZER.simplify(Program.compile(source).kernel(null, Arithmetic.IEEE)));
  }

  private static int[] run(Kernel kernel) {
    int[] y = new int[8];
    Arguments arguments =
        Arguments.bind(kernel.signature(), y, new int[] {5, 0, 3, 1, 4, 2, 6, 3}, 4, 0.5f);
    Interpreter.run(Verifier.verify(kernel), Arithmetic.IEEE, Grid.of(8), arguments, _ -> {});
    return y;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if (i > 0) { if (x[i - 1] > 2) y[i] = 1; else y[i] = x[i]; }",
        "int k = 0; while (k < 7 && x[k] != i) k++; y[i] = k;",
        "for (int k = 0; k < n; k++) { if (k == x[i]) break; y[i] += k; }",
        "__builtin_assume(x[i] <= 6); for (int k = 0; k < x[i]; k++) for (int m = 0; m < k; m++) y[i]++;",
        "int k = i & 3; do { y[i] += k; } while (++k < 3); y[i] += k < 4 ? 10 : 20;"
      })
  void aFlatKernelDoesTheSame(String body) {
    Kernel plain = kernel(body);
    Kernel known = new Specialization(plain, Arithmetic.IEEE, Grid.of(8), Map.of(2, 4L)).run();
    Kernel flat = new Flattening(known, Arithmetic.IEEE).run();
    assertThat(run(flat)).isEqualTo(run(plain));
    assertThat(flat.body().all()).noneMatch(Node.Loop.class::isInstance);
    for (Node node : flat.body().nodes()) {
      assertThat(node.regions().stream().flatMap(side -> side.all().stream())).hasSizeLessThan(2);
    }
  }

  @Test
  void aLoopWithNoBoundIsRefusedAtItsLine() {
    Kernel kernel = kernel("y[i] = 0;\nfor (int k = 0; k < n; k++) y[i] += x[i];");
    assertThatThrownBy(() -> new Flattening(kernel, Arithmetic.IEEE).run())
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("<text>:4:1: error:");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      f >= 0 && f < 1                        | f * 6        | 0         | 5.999999523162842 | false
      f >= -2 && f <= 3 && f == (int)f       | f * f - 1    | -7        | 8                 | true
      f >= -2 && f <= 3                      | fabs(f)      | 0         | 3                 | false
      f > 1.5f && f <= 7.5f                  | floor(f)     | 1         | 7                 | true
      x[i] >= 2 && x[i] < 10                 | x[i] + 0.5f  | 2.5       | 9.5               | false
      f >= 0                                 | f + 1        | -Infinity | Infinity          | false
      f >= 0 && f <= 1 && i > 3 && f != 0.5f | 1 / f        | -Infinity | Infinity          | false
      """)
  void assumptionsBoundFloats(
      String promise, String value, double low, double high, boolean whole) {
    Kernel kernel =
        kernel("__builtin_assume(%s); ((global float *)y)[i] = %s;".formatted(promise, value));
    kernel = new Rewriter(kernel, Arithmetic.IEEE).run();
    Value stored = ((Node.Store) kernel.body().nodes().getLast()).value();
    assertThat(new Assumptions(kernel, Arithmetic.IEEE).of(stored))
        .isEqualTo(new Bounds(low, high, whole));
  }
}
