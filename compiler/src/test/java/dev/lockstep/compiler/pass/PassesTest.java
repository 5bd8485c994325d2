package dev.lockstep.compiler.pass;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.ir.Verifier;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each pass does its job. That none changes a result is tested with the targets. */
class PassesTest {
  private static final Optimizer OPTIMIZER = new Optimizer(Arithmetic.IEEE, 24, 128);

  private static Kernel simplified(String body) {
    String source =
        """
        int square(int x) { return x * x; }
        kernel void k(global int *out, global const int *in, int n, int m, float f) {
          int i = get_global_id(0);
        """;
    return Verifier.verify(
        OPTIMIZER.simplify(Program.compile(source + body + "}").kernel(null, Arithmetic.IEEE)));
  }

  private static <T extends Node> List<T> all(Class<T> kind, Kernel kernel) {
    return kernel.body().all().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private static List<Op> ops(Kernel kernel) {
    return all(Value.class, kernel).stream().map(Value::op).toList();
  }

  private static Value stored(Kernel kernel) {
    return all(Node.Store.class, kernel).getLast().value();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *out = square(3) + square(4);                                 | 25
      *out = 1.5f * 4;                                              | 6
      *out = n - n;                                                 | 0
      int x = 1, *p = &x; *p = 7; *out = x;                         | 7
      union { float f; int i; } u = {2}; *out = u.i >> 30;          | 1
      int s = 0; for (int k = 0; k < 5; k++) s += k; *out = s;      | 10
      int a[4]; for (int k = 0; k < 4; k++) a[k] = k; *out = a[3];  | 3
      *out = (n & 7) < 8;                                           | 1
      *out = i >= 0;                                                | 1
      """)
  void foldsToOneStore(String body, int expected) {
    Kernel kernel = simplified(body);
    assertThat(kernel.body().nodes()).hasSize(1);
    assertThat(stored(kernel)).hasToString(Integer.toString(expected));
  }

  @Test
  void floatArithmeticIsNotRearranged() {
    assertThat(ops(simplified("*out = as_int(f + 1 + 2 - f);")))
        .containsExactly(Op.ADD, Op.ADD, Op.SUB, Op.BITCAST);
  }

  @Test
  void aCommonSubexpressionIsComputedOnce() {
    assertThat(ops(simplified("out[0] = n * m; out[1] = m * n + 1;")))
        .containsExactly(Op.MUL, Op.ADD);
  }

  @Test
  void anInvariantLeavesItsLoop() {
    Kernel kernel = simplified("for (int k = 0; k < n; k++) out[k] = n / m;");
    assertThat(all(Node.Loop.class, kernel).getFirst().defines(stored(kernel))).isFalse();
  }

  @Test
  void aLongLoopIsUnrolledOnlyOnRequest() {
    String loop = "for (int k = 0; k < 500; k++) out[k] = n;";
    assertThat(all(Node.Store.class, simplified(loop))).hasSize(1);
    assertThat(all(Node.Store.class, simplified("#pragma unroll\n" + loop))).hasSize(500);
    assertThat(all(Node.Store.class, simplified("#pragma unroll 1\n" + loop.replace("500", "3"))))
        .hasSize(1);
  }

  @Test
  void aCheapBranchBecomesASelection() {
    Kernel kernel = simplified("int x; if (i < n) x = m + 1; else x = m * n; *out = x;");
    assertThat(all(Node.If.class, kernel)).isEmpty();
    assertThat(stored(kernel).op()).isEqualTo(Op.SELECT);
  }

  @Test
  void aGuardedLoadKeepsItsBranch() {
    assertThat(all(Node.If.class, simplified("*out = i < n ? in[i] : 0;"))).hasSize(1);
  }

  @Test
  void unusedWorkIsRemoved() {
    assertThat(
            simplified("int x = 0; for (int k = 0; k < n; k++) x += k * m; *out = 1;")
                .body()
                .nodes())
        .hasSize(1);
  }

  @Test
  void aSecondLoadReusesTheFirstUnlessItIsVolatile() {
    String sum = "*out = p[i] * 3 + p[i];";
    assertThat(
            all(Node.Load.class, OPTIMIZER.reorder(simplified("global const int *p = in;" + sum))))
        .hasSize(1);
    assertThat(
            all(
                Node.Load.class,
                OPTIMIZER.reorder(simplified("volatile global const int *p = in;" + sum))))
        .hasSize(2);
  }

  @Test
  void aSumInMemoryIsStoredAfterItsLoop() {
    Kernel kernel = OPTIMIZER.reorder(simplified("for (int k = 0; k < n; k++) out[i] += in[k];"));
    assertThat(all(Node.Loop.class, kernel).getFirst().body().all())
        .noneMatch(Node.Store.class::isInstance);
  }

  @Test
  void indicesAreNarrowedTo32Bits() {
    Kernel kernel = OPTIMIZER.narrow(simplified("out[get_global_id(0) + 1] = in[i];"));
    assertThat(all(Value.class, kernel)).isNotEmpty().noneMatch(value -> value.type() == Type.I64);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *out = (n & 15) * 4 + 8;                         | 8   | 68  | 2
      *out = (char)n;                                  | -128 | 127 | 0
      *out = clamp(n, -3, 9);                          | -3  | 9   | 0
      for (int k = 2; k < 900; k += 2) *out = k;       | 2   | 899 | 1
      """)
  void findsRanges(String body, long low, long high, int zeros) {
    assertThat(stored(simplified(body)).range()).isEqualTo(new Range(low, high, zeros));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *out = in[n] * m;                                | 0
      *out = get_global_id(1);                         | 0
      *out = 3 * i + n;                                | 3
      *out = n - i;                                    | -1
      *out = i * i;                                    | varies
      *out = in[i];                                    | varies
      *out = i < n ? 1 : 2;                            | varies
      for (int k = 0; k < i; k++) *out = k;            | 0
      int k = 0; while (k < i) k += m; *out = k;       | varies
      """)
  void findsHowWorkItemsDiffer(String body, String step) {
    Kernel kernel = simplified(body);
    Shapes shapes = new Shapes(kernel, 0);
    assertThat(
            shapes.isVarying(stored(kernel))
                ? "varies"
                : Long.toString(shapes.step(stored(kernel))))
        .isEqualTo(step);
  }
}
