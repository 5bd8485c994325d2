package dev.lockstep.targets.mncore2.chip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.core.InputException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each mechanism on a small kernel, judged against target {@code cpu}. */
class ChipCompilerTest {
  private static final String ROW = "(2:1, 4_PE:1, 2_W:1)";

  private static Bench bench(String parameters, String body) {
    return new Bench(
        "kernel void k("
            + parameters
            + ") {\n  int j = get_global_id(0), i = get_global_id(1);\n  "
            + body
            + "\n}\n",
        1);
  }

  private static Bench floats(String body) {
    return bench("global const float *x, global float *y", body);
  }

  private static Bench product(String promise) {
    String body =
        """
        float sum = 0;
        for (int k = 0; k < 16; k++) {
          float u = a[i * 16 + k], v = b[j * 16 + k];
          __builtin_assume(%s);
          sum += u * v;
        }
        c[i * 16 + j] = sum;"""
            .formatted(promise.replace("?", "u") + " && " + promise.replace("?", "v"));
    return bench("global const float *a, global const float *b, global float *c", body)
        .output("((4:2), " + ROW + ")@LM1 / Float")
        .over(16, 4);
  }

  @ParameterizedTest
  @CsvSource({
    "? >= -511 && ? <= 511 && ? == (int) ?, 511, 1, 0, hmmul",
    "? >= -512 && ? <= 512 && ? == (int) ?, 512, 1, 0, gmmul",
    "? >= -1 && ? <= 1, 100000, 1e-5, 0.2, hmmul",
    "? >= -1 && ? <= 1, 100000, 1e-5, 4e-4, gmmul",
    "? >= -1 && ? <= 1, 100000, 1e-5, 2e-5, fmmul",
    "? >= -1 && ? <= 1, 64, 0.015625, 0, fvfma",
    "? >= -1, 100000, 1e-5, 0.2, fvfma"
  })
  void aProductTakesTheCheapestFormatThatIsExactEnough(
      String promise, int most, double scale, double tolerance, String instruction) {
    String program =
        product(promise)
            .input("((4:2), " + ROW + ")@LM0 / Float", -most, most, scale)
            .input("((16:2), " + ROW + ")@LM0:16 / Float", -most, most, scale)
            .within(tolerance)
            .careful();
    assertThat(program).contains(instruction);
    assertThat(program.contains("mmul")).isEqualTo(instruction.contains("mmul"));
  }

  @Test
  void idleCopiesShareALongSum() {
    String program =
        floats("float s = 0;\nfor (int k = 0; k < 512; k++) s += x[j * 512 + k];\ny[j] = s;")
            .input("((4_PE:1, 2_W:1), (512:1))@LM0 / Float", -99, 99)
            .output("((4_PE:1, 2_W:1))@LM1 / Float")
            .contest();
    assertThat(program).contains("l1bmrffadd");
    assertThat(program.lines()).hasSizeLessThan(30);
  }

  @Test
  void reductionsNest() {
    floats(
            """
            float most = -INFINITY, sum = 0;
            for (int k = 0; k < 16; k++) most = fmax(most, x[i * 16 + k]);
            for (int k = 0; k < 16; k++) sum += most - x[i * 16 + k];
            y[i * 16 + j] = x[i * 16 + j] * sum + most;""")
        .input("((8_L1B:1), " + ROW + ")@LM0 / Float", -99, 99)
        .output("((8:8), (8:1, 2_W:1))@DRAM / Float")
        .over(16, 8)
        .careful();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for (int k = 0; k < 16; k++) for (int m = 0; m < k; m++) n += AT(m) > AT(k);",
        "for (int m = 0; m < 16; m++) for (int k = m + 1; k < 16; k++) if (AT(m) > AT(k)) n++;",
        "for (int k = 0; k < 16; k++) for (int m = 0; m <= k; m++) n += AT(m) - AT(k);",
        "for (int k = 0; k <= j; k++) n += AT(k);",
        "for (int k = 0; k < 16; k++) if (AT(k) == 3) n = 7;",
        "for (int k = 15; k >= 0; k -= 2) n = max(n, AT(k) + k);",
        "for (int k = 0; k < 16; k++) n = 2 * n - AT(k);"
      })
  void loopsOfManyShapes(String loop) {
    Bench bench =
        new Bench(
                """
                int small(int v) { __builtin_assume(v >= 0 && v <= 20); return v; }
                #define AT(k) small(x[j * 16 + (k)])
                kernel void k(global const int *x, global int *y) {
                  int j = get_global_id(0), n = 0;
                  %s
                  y[j] = n;
                }"""
                    .formatted(loop),
                1)
            .input("((4_PE:1, 2_W:1), (16:1))@LM0 / Int", 0, 20)
            .output("((4_PE:1, 2_W:1))@LM1 / Int");
    bench.contest();
    bench.careful();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "any |= a[j] == b[k];",
        "if (a[j] == b[k]) any = 1;",
        "if (a[j] == b[k]) { any = 1; break; }"
      })
  void smallNumbersAreFoundInATable(String step) {
    String body =
        "uint any = 0;\nfor (int k = 0; k < 1024; k++) {\n__builtin_assume(a[j] < 999 && b[k] < 999);\n"
            + step
            + "\n}\ny[j] = any;";
    Bench bench =
        bench("global const uint *a, global const uint *b, global uint *y", body)
            .input("((8_L2B:1, 8_L1B:1, 16:1))@LM0 / UInt", 0, 998)
            .input("((16_MAB:1, 4_PE:1, 16:1))@LM1 / UInt", 0, 998)
            .output("((8_L2B:1, 8_L1B:1, 16:1))@LM1:32 / UInt");
    // Comparing every pair would take 128 steps at least.
    assertThat(bench.contest().lines()).hasSizeLessThan(100);
    bench.careful();
  }

  @Test
  void aStencilReadsShiftedRowsAndColumns() {
    floats(
            """
            float up = i > 0 ? x[(i - 1) * 16 + j] : 0, right = x[i * 16 + (j + 1) % 16];
            y[i * 16 + j] = up + 2 * right - x[i * 16 + j];""")
        .input("((4_MAB:1, 2:2), " + ROW + ")@LM0 / Float", -99, 99)
        .output("((4_MAB:1, 2:2), " + ROW + ")@LM1 / Float")
        .over(16, 8)
        .careful();
  }

  @Test
  void tablesAndIndicesNeedNoInput() {
    new Bench(
            """
            constant float weights[] = {0.5f, -3, 7, 1e9f};
            kernel void k(global float *y, global int *z) {
              int i = get_global_id(0);
              y[i] = weights[i % 4];
              z[63 - i] = (i * i ^ 5) - 3 * i;
            }""",
            1)
        .output("((8_MAB:1, 2:1, 2_PE:1, 2_W:1))@LM0 / Float")
        .output("((2_L2B:2, 16:1, 2_W:1))@DRAM / Int")
        .careful();
  }

  @Test
  void doublesStayWholeWhenMabsAreTransposed() {
    bench("global const double *x, global double *y", "y[j] = x[j];")
        .input("((16_MAB:1, 16:1))@LM0 / Double", -9999, 9999, 0.001)
        .output("((16:1, 16_MAB:1))@LM1 / Double")
        .contest();
  }

  @Test
  void anOutputMayLieOverAnInput() {
    floats("y[i * 16 + j] = x[j * 16 + i] + x[i * 16 + j];")
        .input("((16:2), " + ROW + ")@LM0 / Float", -99, 99)
        .output("((16:2), " + ROW + ")@LM0 / Float")
        .over(16, 16)
        .careful();
  }

  @Test
  void aSlidingWindowIsSummed() {
    bench(
            "global const float *x, global const float *w, global float *y",
            "float s = 0;\nfor (int k = 0; k < 5; k++) s += x[j + k] * w[k];\ny[j] = s;")
        .input("((34:1, 2_W:1))@DRAM / Float", -99, 99)
        .input("((5:1))@LM1 / Float", -9, 9)
        .output("((32:1, 2_W:1))@DRAM:64 / Float")
        .careful();
  }

  @Test
  void bytesMoveAsTheyAre() {
    bench("global const uchar *x, global uchar *y", "y[j] = x[j];")
        .input("((32:1, 8_W:1))@DRAM / UByte", 0, 255)
        .output("((8_MAB:1, 4_PE:1, 8_W:1))@LM0 / UByte")
        .careful();
  }

  @Test
  void twoStoresInterleave() {
    floats("y[2 * j] = x[j];\ny[2 * j + 1] = -x[j];")
        .input("((4_MAB:1, 4_PE:1))@LM0 / Float", -99, 99)
        .output("((16:1, 2_W:1))@DRAM / Float")
        .over(16)
        .careful();
  }

  @Test
  void rowsThatFitNoTransferAreStaged() {
    floats("y[i * 6 + j] = x[j * 10 + i];")
        .input("((6:5), (5:1, 2_W:1))@DRAM / Float", -99, 99)
        .output("((10:3), (3:1, 2_W:1))@DRAM:64 / Float")
        .over(6, 10)
        .careful();
  }

  /** Each PE of the layouts that need no transfer would hold 2,048 long words of the input. */
  @Test
  void aLongSumIsTiled() {
    String program =
        floats(
                "float s = 0;\nfor (int k = 0; k < 1 << 16; k++) s += x[k % 4096] * (k % 3 - 1);\ny[j] = s;")
            .input("((2048:1, 2_W:1))@DRAM / Float", -9, 9)
            .output("((1:1))@LM1 / Float")
            .contest();
    assertThat(program).contains("mvr");
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
            List.of("y[j] = x[(int) x[j] & 255];", "an index from the data"),
            List.of("y[j] = x[j * 77 % 1024];", "cannot follow this index into 'x'"),
            List.of("y[j * 5 % 1024] = x[j];", "cannot follow this index into 'y'"),
            List.of("y[j] = x[j + 1];", "reaches element 1024 of 'x', which has 1024"),
            List.of("y[j / 2] = x[j];", "an element of 'y' more than once"),
            List.of("if (j > 0) y[j] = x[1023 - j];", "leaves out element 0"),
            List.of("y[j] = x[1023 - j] + y[j];", "'y' is an output"),
            List.of("if (x[1023 - j] > 0) y[j] = 1;", "the data decides whether"),
            List.of(
                "float s = 0; for (int k = 0; k < 1 << 17; k++) for (int m = 0; m < 1 << 17; m++) s += x[k % 1024] * x[m % 1024]; y[j] = s;",
                "more than 200000 lines"),
            List.of(
                "float s = 0; for (int k = 0; k < 4096; k++) for (int m = 0; m < 4096; m++) { float u = 0; for (int n = 0; n < 8; n++) u += x[k % 128 + 128 * n] * x[m % 1024] * x[j]; s += u * u; } y[j] = s;",
                "more than 1024 long words in each PE"),
            List.of(
                "float s = 0; for (int k = 0; k < 250; k++) for (int m = 0; m < 250; m++) for (int n = 0; n < 250; n++) s = s * s + x[n]; y[j] = s;",
                "131072 operations"),
            List.of(
                "float s = 0; for (int k = 0; k < 999; k++) s = s * s + x[k % 256]; y[j] = s;",
                "this loop is neither"))
        .map(row -> Arguments.of(row.get(0), row.get(1)));
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void whatThePlannerCannotExpressIsRefusedAtItsLine(String body, String reason) {
    String layout = "((2_L2B:1, 8_L1B:1, 16_MAB:1, 4_PE:1))";
    Bench bench = floats(body).input(layout + "@LM0 / Float", 0, 9).output(layout + "@LM1 / Float");
    assertThatThrownBy(bench::compile)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("<text>:3:")
        .hasMessageContaining(reason);
  }

  @Test
  void aTransferNeverSpillsOverAnotherTensor() {
    Bench bench =
        floats("y[j] = x[j];")
            .input("((8:1, 2_W:1))@DRAM:16 / Float", 0, 9)
            .output("((8:1, 2_W:1))@DRAM / Float");
    assertThatThrownBy(bench::compile)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("would overwrite data");
  }

  /** The output above is finished first, so a spill from the one below would stay in it. */
  @Test
  void anOutputSurvivesTheOneBelowIt() {
    IntFunction<Bench> withUpperAt =
        address ->
            bench(
                    "global const float *x, global float *y, global float *z",
                    "y[j] = x[j]; z[j] = -x[j];")
                .input("(" + ROW + ")@LM0 / Float", 1, 9)
                .output("((8:1, 2_W:1))@DRAM:" + address + " / Float")
                .output("((8:1, 2_W:1))@DRAM / Float");
    withUpperAt.apply(64).careful();
    withUpperAt.apply(64).contest();
    assertThatThrownBy(withUpperAt.apply(16)::contest).hasMessageContaining("would overwrite data");
  }

  /** Each step uses the one before twice, so there are 2^32 ways through either kernel. */
  @Test
  void sharedPartsAreLookedAtOnce() {
    String steps =
        IntStream.range(0, 32)
            .mapToObj(n -> "if (x[k] > %d) s += x[k];".formatted(n))
            .collect(Collectors.joining());
    floats(
            "float s = 0; for (int k = 0; k < 16; k++) {"
                + steps
                + "} "
                + "s = s > 9 ? s - 7 : s + 1;".repeat(32)
                + "y[j] = s;")
        .input("(" + ROW + ")@LM0 / Float", 0, 40)
        .output("((1:1))@LM1 / Float")
        .contest();
  }

  @Test
  void aMeanPassesItsToleranceOnToItsSum() {
    String program =
        floats(
                "float s = 0; for (int k = 0; k < 64; k++) { float u = x[i * 64 + k], v = x[j * 64 + k]; __builtin_assume(u >= 0 && u <= 1 && v >= 0 && v <= 1); s += u * v; } y[i * 16 + j] = s / 60;")
            .input("((16:8), (8:1, 4_PE:1, 2_W:1))@LM0 / Float", 0, 100, 0.01)
            .output("((16:2), " + ROW + ")@LM1 / Float")
            .over(16, 16)
            .within(1e-3)
            .contest();
    assertThat(program).contains("gbfn");
  }
}
