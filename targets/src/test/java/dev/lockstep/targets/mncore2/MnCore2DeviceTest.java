package dev.lockstep.targets.mncore2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.Interpreter;
import dev.lockstep.core.InputException;
import dev.lockstep.targets.EmulatedDevice;
import dev.lockstep.targets.ReferenceDevice;
import dev.lockstep.targets.mncore2.stream.MnCore2Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MnCore2DeviceTest {
  private final EmulatedDevice device = new MnCore2Device();

  /** The body is on line 2. */
  private static Program program(String parameters, String body) {
    return Program.compile(
        "kernel void k(" + parameters + ") { int i = get_global_id(0);\n" + body + "\n}");
  }

  private void launch(Program program, int items, Object... arguments) {
    device.build(program, null).launch(Grid.of(items), arguments);
  }

  /** Returns corner values, then random ones of every size. */
  private static long[] integers(int count, long seed) {
    long[] corners = {
      0, 1, -1, 2, 3, 7, 63, 64, 1L << 23, 1L << 31, (1L << 31) - 1, 1L << 63, ~(1L << 63)
    };
    SplittableRandom random = new SplittableRandom(seed);
    return LongStream.range(0, count)
        .map(
            _ ->
                random.nextInt(4) == 0
                    ? corners[random.nextInt(corners.length)]
                    : random.nextLong() >> random.nextInt(64))
        .toArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"char", "ushort", "int", "uint", "long", "ulong"})
  void integersAreExact(String type) {
    List<String> results =
        List.of(
            "a + b",
            "a - b",
            "a * b",
            "a / b",
            "a % b",
            "a * 1000003",
            "a * -7",
            "a / 10",
            "a % 641",
            "a << b",
            "a >> b",
            "rotate(a, b)",
            "rotate(a, (T)11)",
            "rotate((T)(a >> 1 & 0x55555555 | (a & 0x55555555) << 1), (T)8)",
            "as_long(as_char8((long)a).s76543210)",
            "clz(a)",
            "popcount(a)",
            "mul_hi(a, b)",
            "min(a, b)",
            "abs(a)",
            "add_sat(a, b)",
            "a < b",
            "a >= 3 && b != 0 || a == b",
            "(a < 0) != (b > 9)",
            "as_int((float)a)",
            "as_long((double)a)",
            "(a & 1023) * (b & 2047)",
            "(a & 1023) * 4093",
            "31 - clz((int)(a & 0xfffff) + 1)");
    String body =
        IntStream.range(0, results.size())
            .mapToObj(k -> "out[i * %d + %d] = %s;".formatted(results.size(), k, results.get(k)))
            .collect(
                Collectors.joining("\n", "typedef " + type + " T; T a = x[i], b = y[i];\n", ""));
    Program program = program("global const long *x, global const long *y, global long *out", body);
    int count = 4000;
    long[] expected = new long[count * results.size()];
    long[] actual = expected.clone();
    new ReferenceDevice(_ -> {})
        .build(program, null)
        .launch(Grid.of(count), integers(count, 1), integers(count, 2), expected);
    launch(program, count, integers(count, 1), integers(count, 2), actual);
    for (int at = 0; at < actual.length; at++) {
      if (actual[at] != expected[at]) {
        assertThat(actual[at]).as(results.get(at % results.size())).isEqualTo(expected[at]);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "3, 65536",
    "5, 255",
    "7, 32768",
    "10, 9999",
    "15, 65536",
    "255, 65025",
    "100, 65536"
  })
  void smallNumbersAreDividedInFloats(int divisor, int most) {
    Program program =
        program(
            "global const int *x, global int *out",
            "int n = x[i]; __builtin_assume(n >= 0 && n <= %d); vstore3((int3)(n / %d, n %% %2$d, n %% %2$d == 0), i, out);"
                .formatted(most, divisor));
    int[] actual = new int[3 * (most + 1)];
    launch(program, most + 1, IntStream.rangeClosed(0, most).toArray(), actual);
    int[] expected =
        IntStream.rangeClosed(0, most)
            .flatMap(n -> IntStream.of(n / divisor, n % divisor, n % divisor == 0 ? 1 : 0))
            .toArray();
    assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
    assertThat(device.build(program, null).listing()).doesNotContain("ftoi");
  }

  @ParameterizedTest
  @ValueSource(strings = {"float", "double"})
  void floatsHaveTheBitsOfTheMachinesArithmetic(String type) {
    List<String> results =
        List.of(
            "a + b",
            "a - b",
            "a * b",
            "a * 2",
            "a / b",
            "a / 4",
            "1 / a",
            "sqrt(a)",
            "fma(a, b, -a)",
            "-a",
            "fabs(a)",
            "fmin(a, b)",
            "a >= b ? a : b",
            "floor(a)",
            "floor(a * b)",
            "a < b",
            "a == b",
            "a <= 0",
            "a > 1.5f",
            "(int)a",
            "(long)a",
            "(uint)a",
            "(float)a",
            "exp2(a)",
            "log(a)");
    String body =
        IntStream.range(0, results.size())
            .mapToObj(
                k ->
                    "out[i * %d + %d] = as_U((T)(%s));"
                        .formatted(results.size(), k, results.get(k)))
            .collect(Collectors.joining("\n", "T a = as_T((U)x[i]), b = as_T((U)y[i]);\n", ""))
            .replace("U", type.equals("float") ? "int" : "long")
            .replace("T", type);
    Program program = program("global const long *x, global const long *y, global long *out", body);
    int count = 2000;
    long[] x = floats(count, type, 1);
    long[] y = floats(count, type, 2);
    long[] expected = new long[count * results.size()];
    long[] actual = expected.clone();
    Kernel kernel = program.kernel(null, device.arithmetic());
    Interpreter.run(
        kernel,
        device.arithmetic(),
        Grid.of(count),
        Arguments.bind(kernel.signature(), x, y, expected),
        _ -> {});
    launch(program, count, x, y, actual);
    int wrong = Arrays.mismatch(actual, expected);
    assertThat(wrong).as(results.get(Math.max(0, wrong) % results.size())).isEqualTo(-1);
  }

  private static long[] floats(int count, String name, long seed) {
    Type type = name.equals("float") ? Type.F32 : Type.F64;
    double[] corners = {
      0, -0.0, 1, -1, 1.5, 1e-40, 1e-310, 3e9, Double.POSITIVE_INFINITY, Double.NaN
    };
    SplittableRandom random = new SplittableRandom(seed);
    return LongStream.range(0, count)
        .map(
            _ ->
                switch (random.nextInt(3)) {
                  case 0 -> type.encode(corners[random.nextInt(corners.length)]);
                  case 1 -> type.encode(random.nextDouble(-100, 100));
                  default -> random.nextLong();
                })
        .toArray();
  }

  @Test
  void quotientsAndRootsAreWithinAPlaceOfTheTruth() {
    int count = 20_000;
    SplittableRandom random = new SplittableRandom(3);
    float[] x = new float[2 * count];
    for (int i = 0; i < x.length; i++) {
      x[i] = (float) Math.scalb(random.nextDouble(1, 2), random.nextInt(-60, 60));
    }
    float[] out = x.clone();
    launch(
        program("global float2 *p", "p[i] = (float2)(p[i].x / p[i].y, sqrt(p[i].x));"), count, out);
    double worst = 0;
    for (int i = 0; i < x.length; i++) {
      double truth = i % 2 == 0 ? (double) x[i] / x[i + 1] : Math.sqrt(x[i - 1]);
      worst = Math.max(worst, Math.abs(out[i] - truth) / Math.ulp((float) truth));
    }
    assertThat(worst).isLessThan(0.51);
  }

  @Test
  void arraysLargerThanTheChipGoInBatchesAndAreCounted() {
    int count = 300_001;
    int[] x = IntStream.range(0, count).toArray();
    int[] y = new int[count];
    launch(
        program("global const int *x, global int *y, int n", "if (i < n) y[i] = x[i] + 5;"),
        count + 9,
        x,
        y,
        count);
    assertThat(Arrays.mismatch(y, IntStream.range(5, count + 5).toArray())).isEqualTo(-1);
    assertThat(device.cost().hostBytes()).isEqualTo(2L * Integer.BYTES * (count + 9));
    assertThat(device.cost().cycles())
        .isEqualTo(4 * device.counts().get("steps").longValue())
        .isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int n = 0; for (uint v = x[i]; n < 20 && v > 1; n++) v = v % 2 ? 3 * v + 1 : v / 2; y[i] = n;",
        "__builtin_assume(x[i] < 64); int s = 0; for (int k = 0; k < x[i]; k++) s += k; y[i] = s;",
        "y[i] = x[x[i]] - x[63 - (x[i] & 31)];",
        "y[x[i] & 1 ? i : i + 64] = i;",
        "if (x[i] > 20) { y[i] = 1; y[i + 64] = y[i] + y[i + 64]; } else if (i % 3) y[i] = 2;",
        "y[i] = x[i] < 0 ? x[i + 100] : 7;",
        "int a[5] = {0}; a[x[i] % 5] = i; a[x[i] % 3] += 2; y[i] = a[1] + a[x[i] % 4];",
        "switch (x[i] & 7) { case 1: case 2: y[i] = i; break; case 5: y[i] = 9; default: y[i] += 3; }",
        "((global char *)y)[4 * i + 1] = x[i]; y[i + 64] = y[i];",
        "y[i] = i > 0 ? x[i - 1] : x[63];"
      })
  void memoryAndControlFlowAreThoseOfTheInterpreter(String body) {
    Program program = program("global const int *x, global int *y", body);
    int[] x = new SplittableRandom(4).ints(64, 0, 64).toArray();
    int[] expected = new SplittableRandom(5).ints(128, 0, 99).toArray();
    int[] actual = expected.clone();
    new ReferenceDevice(_ -> {}).build(program, null).launch(Grid.of(64), x, expected);
    launch(program, 64, x, actual);
    assertThat(actual).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y[i % 8 * 8 + i / 8] = x[i];",
        "y[2 * i] = x[i];",
        "int s = 0; for (int k = 0; k < 1024; k++) s += x[1024 * i + k]; y[i] = y[i + 64] = s;",
        "if (0) y[i] = 1;"
      })
  void movesAndLongSumsKeepWhatTheyDoNotWrite(String body) {
    Program program = program("global const int *x, global int *y", body);
    int[] x = new SplittableRandom(4).ints(body.contains("1024") ? 65_536 : 64).toArray();
    int[] expected = new SplittableRandom(5).ints(128).toArray();
    int[] actual = expected.clone();
    new ReferenceDevice(_ -> {}).build(program, null).launch(Grid.of(64), x, expected);
    launch(program, 64, x, actual);
    assertThat(actual).isEqualTo(expected);
  }

  @Test
  void theChipAndNotTheHostTransposes() {
    List<Long> firstWords = new ArrayList<>();
    device.onLaunch(machine -> firstWords.add(machine.read("DRAM", 0, 0)));
    int[] y = new int[64];
    launch(
        program("global const int *x, global int *y", "y[i] = x[i % 8 * 8 + i / 8];"),
        64,
        IntStream.range(0, 64).toArray(),
        y);
    assertThat(y).startsWith(0, 8, 16);
    assertThat(firstWords).as("elements 0 and 1, as the host has them").containsExactly(1L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1               | while (n > 1) { n >>= 1; r++; }             | true
      !(n & (n - 1))  | r = popcount(n - 1);                        | true
      1               | r = popcount(n - 1);                        | false
      1               | for (; n >= 100; n -= 100) r++;             | true
      1               | while (n > 1) { n >>= 1; r += n != 300; }   | false
      """)
  void aLongComputationOnASmallIntegerIsRecognised(String promise, String body, boolean isShort) {
    Program program =
        program(
            "global const int *x, global int *y",
            "int n = x[i], r = 0; __builtin_assume(n >= 1 && n <= 1024 && %s); %s y[i] = r;"
                .formatted(promise, body));
    int[] x =
        IntStream.rangeClosed(1, 1024)
            .filter(n -> promise.equals("1") || Integer.bitCount(n) == 1)
            .toArray();
    int[] expected = new int[x.length];
    int[] actual = expected.clone();
    new ReferenceDevice(_ -> {}).build(program, null).launch(Grid.of(x.length), x, expected);
    launch(program, x.length, x, actual);
    assertThat(actual).isEqualTo(expected);
    String listing = device.build(program, null).listing();
    assertThat(Pattern.compile("\\b[iuf][a-z]+ [-$]").matcher(listing).results().count() <= 4)
        .isEqualTo(isShort);
  }

  @Test
  void oneArrayMayBeTwoArguments() {
    int[] both = {1, 2, 3};
    launch(program("global int *a, global int *b", "a[i] = b[i] + 10; b[i] *= 2;"), 3, both, both);
    assertThat(both).containsExactly(22, 24, 26);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      while (y[i] % 7) y[i]++;                                  | no bound within
      y[x[i]] = i;                                              | cannot scatter
      y[i] = x[y[i]];                                           | 2000 elements of 'x' do not fit
      for (int k = 0; k < 600; k++) y[i] ^= x[i + k] >> k % 3;  | local memory has room for 512
      atomic_inc(y);                                            | no atomic operations
      barrier(CLK_GLOBAL_MEM_FENCE);                            | no barriers
      y[i] = x[i + 1997];                                       | work-item 3 accesses element 2000 of 'x'
      y[i] = y[i] == 0 ? x[i + 1997] : 0;                       | work-item 3 accesses element 2000 of 'x'
      y[i + 1] = 0;                                             | work-item 7 accesses element 8 of 'y'
      y[i] = y[x[i] + 8];                                       | work-item 0 accesses 'y' outside
      int a[2] = {1, 2}; y[i] = a[x[i] + i];                    | work-item 2 accesses 'a' outside
      """)
  void whatCannotRunIsRefusedAtItsLine(String body, String reason) {
    Program program = program("global const int *x, global int *y", body);
    assertThatThrownBy(() -> launch(program, 8, new int[2000], new int[8]))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("<text>:2:")
        .hasMessageContaining(reason);
  }

  @Test
  void loadsSeeStoresToTheirOwnElementAndToOneThatMayBe() {
    int[] y = new int[8];
    launch(
        program(
            "global const int *x, global int *y",
            "for (int k = 1; k < 4; k++) y[4 * i + k] = y[4 * i + k - 1] + k; y[4 * i + (i * i + 1) % 4] = 9; y[4 * i] = y[4 * i + 1] + y[4 * i + 2];"),
        2,
        new int[1],
        y);
    assertThat(y).containsExactly(12, 9, 3, 6, 10, 1, 9, 6);
  }

  @Test
  void theReciprocalRootOfAZeroHasItsSign() {
    float[] y = new float[3];
    launch(
        program("global const float *x, global float *y", "y[i] = rsqrt(x[i]);"),
        3,
        new float[] {-0f, 0, 4},
        y);
    assertThat(y).containsExactly(Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY, 0.5f);
  }
}
