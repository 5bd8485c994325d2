package dev.lockstep.targets.language;

import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.targets.language.RandomExpressions.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A random kernel, which its seed decides. It is written as a function, so that a driver, which
 * compiles slowly, can be given a whole family of them behind one switch.
 */
final class RandomKernel {
  /**
   * So many seeds in a row share a grid, but for those with barriers, since a driver compiles again
   * for each size of group.
   */
  static final int FAMILY = 50;

  private static final int MOST_ITEMS = 128;
  private static final int INPUTS = 4 * MOST_ITEMS;
  private static final int SLOTS = 4;
  private static final int BARRIER_ODDS = 16;

  /** Each total has one operation, so that the order of the work-items cannot matter. */
  private static final List<String> TOTALS =
      List.of("add", "min", "max", "xor", "or", "and", "sub");

  /** A driver compiles much faster so, but PoCL 3.1 then gets some barriers wrong. */
  private static final String UNOPTIMIZED = "__attribute__((optnone, noinline))\n";

  private static final String PARAMETERS =
      "global ulong *out, global int *cells, global int *totals, global const int *in, global const float *reals, int n";
  private static final String PRELUDE =
      """
      #pragma OPENCL FP_CONTRACT OFF
      #define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
      typedef union { ulong whole; uint words[2]; short halves[4]; uchar bytes[8]; } Overlay;
      #ifdef cl_khr_fp64
      #pragma OPENCL EXTENSION cl_khr_fp64 : enable
      ulong real_bits(double x) { return x != x ? 1 : as_ulong(x); }
      #else
      ulong real_bits(float x) { return x != x ? 1 : as_uint(x); }
      #endif
      """;

  /** It asks for the ids, since PoCL would inline every function that did, which is slow. */
  private static final String ENTRY =
      """
      kernel void generated(%s, int which) {
        local int shared[%d];
        int members = get_local_size(0) * get_local_size(1) * get_local_size(2);
        int member = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
        int3 group = (int3)(get_group_id(0), get_group_id(1), get_group_id(2));
        int item = (group.x + get_num_groups(0) * (group.y + get_num_groups(1) * group.z)) * members + member;
        size_t ids[] = {get_global_id(0), get_global_id(1), get_global_id(2), get_local_id(0), get_global_size(1), get_global_offset(0)};
      %s}
      """;

  private final long seed;
  private final Dice dice;
  private final StringBuilder text = new StringBuilder();
  private final RandomExpressions values;
  private final RandomStatements statements;

  /** The numbers that make up the variables, all of which go into the result. */
  private final List<Operand> state = new ArrayList<>();

  private final StringBuilder body = new StringBuilder();

  RandomKernel(long seed) {
    this(seed, Set.of());
  }

  RandomKernel(long seed, Set<Feature> lacking) {
    this.seed = seed;
    dice = new Dice(seed, lacking);
    values = new RandomExpressions(dice);
    statements = new RandomStatements(dice, values);
    common(values);
    buffers();
    for (int i = 0; i < 3; i++) {
      variable("v" + i, dice.type());
    }
    List<Runnable> features =
        List.of(this::array, this::struct, this::union, this::table, this::function, this::pointer);
    features.stream().filter(_ -> dice.oneIn(3)).forEach(Runnable::run);
    body.append(
        hasBarriers()
            ? statements.together(1 + dice.below(2))
            : statements.free(4, "{ out[item] += x; return; }"));
    text.append(hasBarriers() ? "" : UNOPTIMIZED);
    text.append(
            "void body%d(%s, int item, int member, int members, int3 group, size_t *ids, local int *shared) {\n"
                .formatted(seed, PARAMETERS))
        .append("int x = in[item], y = in[item + n], fuel = 6;\n")
        .append(body)
        .append("ulong hash = (ulong)x << 32 | (uint)y;\n");
    state.forEach(this::hash);
    text.append("out[item] ^= hash;\n}\n");
  }

  long seed() {
    return seed;
  }

  boolean hasBarriers() {
    return seed % BARRIER_ODDS == 0 && dice.allows(Feature.BARRIERS);
  }

  /** Returns a program with this kernel alone. */
  String source() {
    String absent = dice.allows(Feature.DOUBLES) ? "" : "#undef cl_khr_fp64\n";
    return absent + PRELUDE + text + ENTRY.formatted(PARAMETERS, MOST_ITEMS, call());
  }

  /** Returns a program that runs the one of some kernels whose seed is its last argument. */
  static String source(List<RandomKernel> kernels) {
    return PRELUDE
        + kernels.stream().map(kernel -> kernel.text).collect(Collectors.joining())
        + ENTRY.formatted(
            PARAMETERS,
            MOST_ITEMS,
            kernels.stream()
                .map(kernel -> "case " + kernel.seed + ": " + kernel.call() + "break;\n")
                .collect(Collectors.joining("", "switch (which) {\n", "}\n")));
  }

  private String call() {
    return "body"
        + seed
        + "(out, cells, totals, in, reals, n, item, member, members, group, ids, shared);\n";
  }

  Grid grid() {
    Dice family = new Dice(hasBarriers() ? ~seed : Long.MIN_VALUE + seed / FAMILY);
    int dimensions = 1 + family.below(3);
    while (true) {
      int[] local =
          IntStream.range(0, dimensions).map(d -> 1 + family.below(d == 0 ? 37 : 3)).toArray();
      Grid grid = Grid.of(IntStream.of(local).map(size -> size * (1 + family.below(3))).toArray());
      if (grid.items() >= 24 && grid.items() <= 80) {
        return grid.withLocal(local)
            .withOffset(
                IntStream.of(local).map(_ -> family.oneIn(2) ? 0 : family.below(100)).toArray());
      }
    }
  }

  /** Returns new arguments, of which the first three are written. */
  Object[] arguments() {
    Dice data = new Dice(~seed);
    float[] reals = new float[INPUTS];
    for (int i = 0; i < reals.length; i++) {
      reals[i] = data.real();
    }
    return new Object[] {
      new long[SLOTS * MOST_ITEMS],
      new int[MOST_ITEMS],
      new int[TOTALS.size() * SLOTS],
      IntStream.range(0, INPUTS).map(_ -> (int) data.bits()).toArray(),
      reals,
      data.below(MOST_ITEMS),
      (int) seed
    };
  }

  private static void read(RandomExpressions scope, CType type, Supplier<String> text) {
    scope.operands.add(new Operand(type, text, false));
  }

  /** Adds what every function can read. */
  private void common(RandomExpressions scope) {
    scope.operands.add(new Operand(Basic.INT, () -> "x", true));
    scope.operands.add(new Operand(Basic.INT, () -> "y", true));
    read(scope, Basic.INT, () -> dice.of("item", "n"));
    read(scope, Basic.INT, () -> "in[" + inputIndex(scope) + "]");
  }

  private String inputIndex(RandomExpressions scope) {
    return dice.oneIn(3)
        ? scope.address(INPUTS)
        : dice.of("item", "item + n", "2 * item + 1", "3 * item", "200 - item", "item / 2", "n");
  }

  private void buffers() {
    read(values, Basic.FLOAT, () -> "reals[" + inputIndex(values) + "]");
    Basic narrow = dice.integer();
    read(
        values,
        narrow,
        () ->
            "((global const "
                + narrow
                + " *)in)["
                + dice.of("item", "item + 3", values.address(MOST_ITEMS))
                + "]");
    read(values, Basic.ULONG, () -> "ids[" + dice.below(6) + "]");
    if (dice.oneIn(4)) {
      read(values, Basic.FLOAT.times(3), () -> "vload3(item, reals + 1)");
    }
    String slot =
        dice.of(
            "out[%d + (%%s) * %1$d + item]".formatted(MOST_ITEMS),
            "out[%d + item * %d + %%s]".formatted(MOST_ITEMS, SLOTS - 1));
    values.operands.add(
        new Operand(Basic.ULONG, () -> slot.formatted(values.address(SLOTS - 1)), true));
    if (!hasBarriers()) {
      values.operands.add(new Operand(Basic.INT, () -> "cells[item]", true));
    }
    if (!dice.allows(Feature.ATOMICS)) {
      return;
    }
    statements.specials.add(
        () -> {
          int total = dice.below(TOTALS.size());
          return dice.oneIn(2)
              ? "atomic_%s(totals + %d + %s, %s)"
                  .formatted(
                      TOTALS.get(total),
                      total * SLOTS,
                      values.index(SLOTS),
                      values.of(Basic.INT, 1))
              : "y = "
                  + dice.of(
                          "atomic_xchg(%s, x)",
                          "atomic_inc(%s)", "atomic_cmpxchg(%s, x & 1, y)", "atomic_add(%s, y)")
                      .formatted("cells + item");
        });
  }

  /** Makes an lvalue that is initialised readable, assignable and part of the result. */
  private void own(CType type, String place) {
    values.operands.add(new Operand(type, () -> place, true));
    state.add(values.operands.getLast());
  }

  private void variable(String name, CType type) {
    body.append("%s %s = %s;\n".formatted(type, name, values.of(type, 1)));
    own(type, name);
  }

  private void array() {
    Basic type = dice.number();
    int length = 2 + dice.below(4);
    body.append(
        "%s a[%d] = {%s, %s};\n".formatted(type, length, values.of(type, 1), values.of(type, 0)));
    IntStream.range(0, length)
        .forEach(i -> state.add(new Operand(type, () -> "a[" + i + "]", true)));
    values.operands.add(
        new Operand(
            type, () -> dice.of("a[%s]", "(*(a + %s))").formatted(values.index(length)), true));
    values.operands.add(values.operands.getLast());
  }

  private void struct() {
    CType first = dice.type();
    Basic second = dice.number();
    text.append("typedef struct { %s f; %s g[2]; } S%d;\n".formatted(first, second, seed));
    body.append(
        "S%d s = {%s, {%s}}, r[2] = {s, {.g[1] = %s}};\n"
            .formatted(seed, values.of(first, 1), values.of(second, 1), values.of(second, 0)));
    own(first, "s.f");
    own(second, "s.g[0]");
    own(second, "r[1].g[1]");
    values.operands.add(
        new Operand(
            second, () -> "(r + %s)->g[%s]".formatted(values.index(2), values.index(2)), true));
    statements.specials.add(() -> dice.of("s = r[%s]", "r[%s] = s").formatted(values.index(2)));
  }

  private void union() {
    body.append("Overlay u = {").append(values.of(Basic.ULONG, 1)).append("};\n");
    own(Basic.ULONG, "u.whole");
    values.operands.add(new Operand(Basic.UINT, () -> "u.words[" + dice.below(2) + "]", true));
    values.operands.add(new Operand(Basic.SHORT, () -> "u.halves[" + dice.below(4) + "]", true));
    values.operands.add(new Operand(Basic.UCHAR, () -> "u.bytes[" + values.index(8) + "]", true));
  }

  private void table() {
    Basic type = dice.number();
    int length = 1 + dice.below(19);
    text.append(
        "constant %s table%d[] = {%s};\n"
            .formatted(
                type,
                seed,
                IntStream.range(0, length)
                    .mapToObj(_ -> values.literal(type))
                    .collect(Collectors.joining(", "))));
    read(values, type, () -> "table" + seed + "[" + values.index(length) + "]");
  }

  private void pointer() {
    body.append("int spare[2] = {n, item}, *p = &x;\nglobal const int *q = in + item;\n");
    own(Basic.INT, "spare[0]");
    own(Basic.INT, "spare[1]");
    own(Basic.INT, "(*p)");
    read(values, Basic.INT, () -> dice.of("(*q)", "q[1]", "(int)(q - in)", "(p == &y)"));
    statements.specials.add(
        () ->
            dice.oneIn(2)
                ? "p = %s ? &y : spare + %s".formatted(values.condition(1), values.index(2))
                : "q = "
                    + dice.of("in + %s", "q < in + 99 ? q + %s : in")
                        .formatted(values.address(MOST_ITEMS)));
  }

  private void function() {
    CType type = dice.type();
    RandomExpressions scope = new RandomExpressions(dice);
    common(scope);
    scope.operands.add(new Operand(type, () -> "given", true));
    scope.operands.add(new Operand(Basic.INT, () -> "(*back)", true));
    text.append(UNOPTIMIZED)
        .append(
            "%s f%d(%1$s given, int x, int *back, int item, int3 group, int n, global const int *in) {\nint y = *back, fuel = 3;\n%sreturn %s;\n}\n"
                .formatted(
                    type,
                    seed,
                    new RandomStatements(dice, scope).free(2, "return given;"),
                    scope.of(type, 2)));
    variable("returned", type);
    Supplier<String> call =
        () ->
            "returned = f%d(%s, %s, &%s, item, group, n, in)"
                .formatted(seed, values.of(type, 1), values.of(Basic.INT, 1), dice.of("x", "y"));
    body.append(call.get()).append(";\n");
    statements.specials.add(call);
  }

  private void hash(Operand part) {
    for (int lane = 0; lane < part.type().lanes(); lane++) {
      String number =
          part.text().get() + (part.type().lanes() == 1 ? "" : ".s" + Integer.toHexString(lane));
      text.append("hash = hash * 1000003 + ")
          .append(part.type().isIntegral() ? number : "real_bits(" + number + ")")
          .append(";\n");
    }
  }
}
