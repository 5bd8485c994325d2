package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Source;
import dev.lockstep.imagine.isa.Description;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/**
 * A random kernel and a random machine, with what is particular to Imagine: shuffles, arrays,
 * tables, loops, conditional and turned accesses, and loads after stores.
 */
final class StreamKernel {
  private static final int MOST_ITEMS = 160;
  private static final int SLOTS = 4;
  private static final int NAMES = 6;

  private final long seed;
  private final Random random;
  private final StringBuilder text = new StringBuilder();

  /**
   * A square grid's kernel reads and writes along columns too, and has nothing that prevents
   * tiling.
   */
  private final boolean isSquare;

  private final boolean hasShuffles;
  final Description machine;
  final Grid grid;
  private int loops;

  StreamKernel(long seed) {
    this.seed = seed;
    random = new Random(new SplittableRandom(seed).nextLong());
    isSquare = random.nextInt(6) == 0;
    hasShuffles = !isSquare && random.nextBoolean();
    machine = random.nextBoolean() ? Description.STANDARD : machine();
    grid =
        isSquare
            ? Grid.of(between(1, 12), between(1, 12))
            : hasShuffles ? Grid.of(8 * between(1, 9)).withLocal(8) : Grid.of(between(1, 70));
    text.append(
        """
        constant short table[] = {3, -1, 4, 1, -5, 9, 2};
        kernel void random(global const int *in, global const float *reals, global int *out, int n) {
        int item = get_global_id(0) + get_global_size(0) * get_global_id(1);
        int turned = get_global_id(1) + get_global_size(1) * get_global_id(0), lane = item & 7;
        int words[8] = {n, item}; char bytes[5] = {1, 2, 3};
        """);
    for (int i = 0; i < NAMES; i++) {
      text.append(
          "int i%d = in[item + %d]; float f%1$d = reals[%d * item];\n".formatted(i, i, i % 3));
    }
    for (int count = between(1, isSquare ? 3 : 14); count > 0; count--) {
      text.append(statement(2, true, true));
    }
    text.append("out[%s] = %s;\n".formatted(isSquare ? "turned" : "item", integer(3, true)));
    text.append(
        "out[item + %d] += i0 ^ i1 ^ (f0 != f0 ? 1 : as_int(f0));\n}\n".formatted(MOST_ITEMS));
  }

  private Description machine() {
    String settings =
        """
        format 1
        clusters %d
        adders %d
        multipliers %d
        dividers %d
        streams %d
        registers adder %d
        registers multiplier %d
        registers scratchpad %d
        latency logic %d
        latency integer %d
        latency float %d
        latency multiply %d
        latency divide %d
        latency scratchpad %d
        latency communication %d
        divider-interval %d
        """;
    return Description.read(
        Source.of(
            "random.machine",
            settings.formatted(
                hasShuffles ? 8 * between(1, 2) : between(1, 12),
                between(1, 5),
                between(1, 3),
                between(1, 2),
                between(2, 10),
                between(6, 20),
                between(6, 32),
                between(6, 16),
                between(1, 2),
                between(1, 4),
                between(1, 7),
                between(1, 7),
                between(3, 20),
                between(1, 4),
                between(1, 3),
                between(1, 9))));
  }

  private int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  private String any(String... forms) {
    return forms[random.nextInt(forms.length)];
  }

  /** Fills the holes of a form: I is an integer, F a float and C a condition. */
  private String filled(String form, int depth, boolean streams) {
    return Pattern.compile("[IFC]")
        .matcher(form)
        .replaceAll(
            hole ->
                switch (hole.group()) {
                  case "I" -> integer(depth - 1, streams);
                  case "F" -> real(depth - 1, streams);
                  default ->
                      filled(
                          any(
                              "(I < I)",
                              "(F <= F)",
                              "(I & 1)",
                              "(item % 3 == 0)",
                              "((uint)I > 99)",
                              "(F != F)"),
                          depth - 1,
                          streams);
                });
  }

  private String integer(int depth, boolean streams) {
    if (depth <= 0) {
      return random.nextInt(3) > 0
          ? "i" + random.nextInt(NAMES)
          : any("item", "lane", "n", "" + between(0, 40));
    }
    String form =
        switch (random.nextInt(8)) {
          case 0 ->
              isSquare
                  ? "in[turned]"
                  : any("words[I & 7]", "bytes[(uint)I % 5]", "table[(uint)I % 7]", "words[lane]");
          case 1 ->
              streams
                  ? any(
                      "in[item + n]",
                      "in[n]",
                      "in[C ? item : item + 9]",
                      slot(),
                      "((global const uchar *)in)[item]")
                  : "I";
          default ->
              any(
                  "(I + I)",
                  "(I - I)",
                  "(I * I)",
                  "(I ^ I)",
                  "(I >> I)",
                  "(I << 3)",
                  "(C ? I : I)",
                  "min(I, I)",
                  "(int)F",
                  "(I / (I | 1))",
                  "(int)((uint)I % 7)",
                  "mul_hi(I, I)",
                  "popcount(I)",
                  "clz(I)");
        };
    return filled(form, depth, streams);
  }

  private String real(int depth, boolean streams) {
    return depth <= 0
        ? any("f" + random.nextInt(NAMES), "f" + random.nextInt(NAMES), between(0, 9) + ".25f")
        : filled(
            any(
                "(F + F)",
                "(F - F)",
                "(F * F)",
                "(F * F + F)",
                "(F / F)",
                "sqrt(fabs(F))",
                "(float)I",
                "(C ? F : F)",
                "(-F)"),
            depth,
            streams);
  }

  private String slot() {
    return "out[item + %d * %s]".formatted(MOST_ITEMS, any("1", "2", "3", "(1 + item % 2)"));
  }

  private String statement(int depth, boolean isUniform, boolean streams) {
    String name = "i" + random.nextInt(NAMES);
    int kind = random.nextInt(depth > 0 ? 12 : 8);
    return switch (kind) {
      case 0, 1 -> "f%d = %s;\n".formatted(random.nextInt(NAMES), real(3, streams));
      case 2 -> streams ? "%s = %s;\n".formatted(slot(), integer(2, true)) : ";";
      case 3 ->
          isSquare
              ? ";"
              : filled(
                      any("words[I & 7] = ", "bytes[(uint)I % 5] = ", "words[7 - lane] = "),
                      1,
                      false)
                  + integer(2, streams)
                  + ";\n";
      case 4, 5 ->
          (hasShuffles && isUniform)
              ? filled(
                  name
                      + " = sub_group_shuffle(I, "
                      + any("I", "lane + 1", "lane ^ 5", "3")
                      + ");\n",
                  2,
                  streams)
              : ";";
      case 8, 9 ->
          "if (%s) {\n%s} else {\n%s}\n"
              .formatted(
                  filled("C", 2, streams),
                  statement(depth - 1, false, streams),
                  statement(depth - 1, false, streams));
      case 10 ->
          "for (int k%d = 0; k%1$d < 2; k%1$d++) {\n%s%s += k%1$d;\n}\n"
              .formatted(loops++, statement(depth - 1, isUniform, streams), name);
      case 11 ->
          isSquare
              ? ";"
              : "for (uint k%d = %s; k%1$d > 0; k%1$d /= 64) {\n%s%s += k%1$d;\nif (%s) break;\n}\n"
                  .formatted(
                      loops++,
                      integer(1, streams),
                      statement(depth - 1, false, false),
                      name,
                      filled("C", 1, false));
      default -> "%s = %s;\n".formatted(name, integer(3, streams));
    };
  }

  String source() {
    return text.toString();
  }

  Object[] arguments() {
    Random data = new Random(seed);
    float[] reals = new float[SLOTS * MOST_ITEMS];
    for (int i = 0; i < reals.length; i++) {
      reals[i] = (float) data.nextGaussian() * 9;
    }
    return new Object[] {
      data.ints(reals.length).map(word -> word >> data.nextInt(32)).toArray(),
      reals,
      data.ints(reals.length).toArray(),
      data.nextInt(20)
    };
  }
}
