package dev.lockstep.targets.mncore2.chip;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Moves, reductions and products over random shapes and layouts, against target {@code cpu}. */
class RandomProblemsTest {
  private static final int FIRST = Integer.getInteger("chip.first", 0);
  private static final int COUNT = Integer.getInteger("chip.count", 6);
  private static final List<String> TYPES = List.of("Float", "Float", "Int", "Double", "Long");

  /** The random choices for one problem. */
  record Draw(int seed, Random random, RandomLayouts layouts) {
    static Draw of(int seed) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      return new Draw(seed, random, new RandomLayouts(random));
    }

    <T> T any(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }

    void check(Bench bench) {
      assertThatCode(seed % 4 == 0 ? bench::contest : bench::careful)
          .as("seed %d: %s", seed, bench)
          .doesNotThrowAnyException();
    }
  }

  static Stream<Draw> draws() {
    return IntStream.range(FIRST, FIRST + COUNT).mapToObj(Draw::of);
  }

  private static String kernel(String type, String parameters, int rows, int columns, String body) {
    return "typedef %s T;\n#define R %d\n#define C %d\nkernel void k(%s) {\n  int j = get_global_id(0), i = get_global_id(1);\n  %s\n}\n"
        .formatted(type.toLowerCase(Locale.ROOT), rows, columns, parameters, body);
  }

  @ParameterizedTest
  @MethodSource("draws")
  void moves(Draw draw) {

    String type = draw.any(TYPES);
    int rows = draw.layouts().length(5);
    int columns = draw.layouts().length(5);
    Map.Entry<String, int[]> read =
        draw.any(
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
    draw.check(
        new Bench(kernel(type, "global const T *x, global T *y", rows, columns, body), draw.seed())
            .input(
                draw.layouts().place(type, read.getValue()),
                -9999,
                9999,
                read.getKey().contains("] +") ? 1 : Math.PI)
            .output(draw.layouts().place(type, rows, columns))
            .over(columns, rows));
  }

  @ParameterizedTest
  @MethodSource("draws")
  void reductions(Draw draw) {

    String type = draw.any(TYPES);
    int kept = draw.layouts().length(4);
    int terms = draw.layouts().length(6);
    boolean byRows = draw.random().nextBoolean();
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
                draw.random().nextBoolean()
                    ? "__builtin_assume(v >= -99 && v <= 99 && v == (int) v);"
                    : "",
                draw.any(steps));
    draw.check(
        new Bench(kernel(type, "global const T *x, global T *y", terms, kept, body), draw.seed())
            .input(
                byRows
                    ? draw.layouts().place(type, kept, terms)
                    : draw.layouts().place(type, terms, kept),
                -99,
                99)
            .output(draw.layouts().place(type, kept)));
  }

  @ParameterizedTest
  @MethodSource("draws")
  void products(Draw draw) {

    String type = draw.random().nextInt(5) == 0 ? "Double" : "Float";
    int rows = draw.layouts().length(5);
    int columns = draw.layouts().length(5);
    int terms = draw.layouts().length(5);
    int most = draw.random().nextBoolean() ? 99 : 600;
    boolean transposeA = draw.random().nextBoolean();
    boolean transposeB = draw.random().nextBoolean();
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
    draw.check(
        new Bench(
                kernel(
                    type, "global const T *a, global const T *b, global T *c", rows, columns, body),
                draw.seed())
            .input(
                transposeA
                    ? draw.layouts().place(type, terms, rows)
                    : draw.layouts().place(type, rows, terms),
                -most,
                most)
            .input(
                transposeB
                    ? draw.layouts().place(type, columns, terms)
                    : draw.layouts().place(type, terms, columns),
                -most,
                most)
            .output(draw.layouts().place(type, rows, columns))
            .over(columns, rows));
  }
}
