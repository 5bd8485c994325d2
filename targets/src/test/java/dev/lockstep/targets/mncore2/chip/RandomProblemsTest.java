package dev.lockstep.targets.mncore2.chip;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Moves, reductions and products over random shapes and layouts, against target {@code cpu}. */
class RandomProblemsTest {
  private static final int FIRST = Integer.getInteger("chip.first", 0);
  private static final int COUNT = Integer.getInteger("chip.count", 6);
  private static final List<String> TYPES = List.of("Float", "Float", "Int", "Double", "Long");

  static IntStream seeds() {
    return IntStream.range(FIRST, FIRST + COUNT);
  }

  private static <T> T any(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Random random(int seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }

  private static void check(Bench bench, int seed) {
    assertThatCode(seed % 4 == 0 ? bench::contest : bench::careful)
        .as("%s", bench)
        .doesNotThrowAnyException();
  }

  private static String kernel(String type, String parameters, int rows, int columns, String body) {
    return "typedef %s T;\n#define R %d\n#define C %d\nkernel void k(%s) {\n  int j = get_global_id(0), i = get_global_id(1);\n  %s\n}\n"
        .formatted(type.toLowerCase(Locale.ROOT), rows, columns, parameters, body);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void moves(int seed) {
    Random random = random(seed);
    RandomLayouts layouts = new RandomLayouts(random);
    String type = any(random, TYPES);
    int rows = layouts.length(5);
    int columns = layouts.length(5);
    Map.Entry<String, int[]> read =
        any(
            random,
            List.of(
                Map.entry("x[i * C + j]", new int[] {rows, columns}),
                Map.entry("x[i * C + j]", new int[] {rows, columns}),
                Map.entry("x[j * R + i]", new int[] {columns, rows}),
                Map.entry("x[j] + i", new int[] {columns}),
                Map.entry("x[i]", new int[] {rows}),
                Map.entry("x[(2 * i + 1) * C + j]", new int[] {2 * rows, columns}),
                Map.entry("x[i * C + C - 1 - j]", new int[] {rows, columns}),
                Map.entry("x[min(i + 1, R - 1) * C + j]", new int[] {rows, columns}),
                Map.entry("j > 0 ? x[i * C + j - 1] : 7", new int[] {rows, columns})));
    String body = "y[i * C + j] = " + read.getKey() + ";";
    check(
        new Bench(kernel(type, "global const T *x, global T *y", rows, columns, body), seed)
            .input(
                layouts.place(type, read.getValue()),
                -9999,
                9999,
                read.getKey().contains("] +") ? 1 : Math.PI)
            .output(layouts.place(type, rows, columns))
            .over(columns, rows),
        seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void reductions(int seed) {
    Random random = random(seed);
    RandomLayouts layouts = new RandomLayouts(random);
    String type = any(random, TYPES);
    int kept = layouts.length(4);
    int terms = layouts.length(6);
    boolean byRows = random.nextBoolean();
    List<String> steps =
        new ArrayList<>(
            List.of(
                "s += v",
                "s += v",
                "s += v * v",
                "s = max(s, v)",
                "if (v < s) s = v",
                "if (v > 0) s -= v"));
    if (type.equals("Int") || type.equals("Long")) {
      steps.addAll(List.of("s |= v & 9", "s ^= v", "s &= v | 8"));
    }
    String body =
        "T s = 15;\n  for (int k = 0; k < R; k++) {\n    T v = x[%s];\n    %s\n    %s;\n  }\n  y[j] = s - 15;"
            .formatted(
                byRows ? "j * R + k" : "k * C + j",
                random.nextBoolean()
                    ? "__builtin_assume(v >= -99 && v <= 99 && v == (int) v);"
                    : "",
                any(random, steps));
    check(
        new Bench(kernel(type, "global const T *x, global T *y", terms, kept, body), seed)
            .input(
                byRows ? layouts.place(type, kept, terms) : layouts.place(type, terms, kept),
                -99,
                99)
            .output(layouts.place(type, kept)),
        seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void products(int seed) {
    Random random = random(seed);
    RandomLayouts layouts = new RandomLayouts(random);
    String type = random.nextInt(5) == 0 ? "Double" : "Float";
    int rows = layouts.length(5);
    int columns = layouts.length(5);
    int terms = layouts.length(5);
    int most = random.nextBoolean() ? 99 : 600;
    boolean transposeA = random.nextBoolean();
    boolean transposeB = random.nextBoolean();
    String body =
        """
        T s = 0;
          for (int k = 0; k < %1$d; k++) {
            T u = a[%2$s], v = b[%3$s];
            __builtin_assume(u >= -%4$d && u <= %4$d && u == (int) u);
            __builtin_assume(v >= -%4$d && v <= %4$d && v == (int) v);
            s += u * v;
          }
          c[i * C + j] = s;"""
            .formatted(
                terms,
                transposeA ? "k * R + i" : "i * " + terms + " + k",
                transposeB ? "j * " + terms + " + k" : "k * C + j",
                most);
    check(
        new Bench(
                kernel(
                    type, "global const T *a, global const T *b, global T *c", rows, columns, body),
                seed)
            .input(
                transposeA ? layouts.place(type, terms, rows) : layouts.place(type, rows, terms),
                -most,
                most)
            .input(
                transposeB
                    ? layouts.place(type, columns, terms)
                    : layouts.place(type, terms, columns),
                -most,
                most)
            .output(layouts.place(type, rows, columns))
            .over(columns, rows),
        seed);
  }
}
