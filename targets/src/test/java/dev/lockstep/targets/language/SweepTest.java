package dev.lockstep.targets.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.targets.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Compares the functions that have one right result with the driver's, on corner values. */
class SweepTest {
  private static final List<String> MODES = List.of("", "_rte", "_rtz", "_rtp", "_rtn");
  private static final List<Basic> REALS = List.of(Basic.FLOAT, Basic.DOUBLE);

  private static final long[] WHOLE =
      IntStream.of(0, 1, 7, 8, 15, 16, 24, 25, 31, 32, 53, 54, 62, 63)
          .boxed()
          .flatMapToLong(bit -> LongStream.of(-1, 0, 1, 3).map(step -> (1L << bit) + step))
          .flatMap(number -> LongStream.of(number, -number))
          .distinct()
          .toArray();

  /** Whole numbers, ties between them and between halves, and the neighbours of each. */
  private static final long[] REAL =
      DoubleStream.concat(
              LongStream.of(WHOLE).asDoubleStream().flatMap(x -> DoubleStream.of(x, x + 0.5)),
              DoubleStream.of(
                      0,
                      0x1p-25,
                      0x3p-25,
                      0x1p-14,
                      0x1.002p0,
                      0x1.006p0,
                      65504,
                      65520,
                      0x1p64,
                      0x1p-150,
                      Float.MAX_VALUE,
                      1e300,
                      Double.POSITIVE_INFINITY,
                      Double.NaN)
                  .flatMap(x -> DoubleStream.of(x, -x)))
          .flatMap(
              x ->
                  DoubleStream.of(
                      x,
                      Math.nextUp(x),
                      Math.nextDown(x),
                      Math.nextUp((float) x),
                      Math.nextDown((float) x)))
          .mapToLong(Double::doubleToLongBits)
          .distinct()
          .toArray();

  private final List<String> statements = new ArrayList<>();

  @BeforeAll
  static void needsADriver() {
    assumeTrue(Engines.DRIVER.isPresent(), "no OpenCL driver is installed");
  }

  @Test
  void integerFunctions() {
    for (Basic type : Dice.INTEGERS) {
      List<String> calls =
          new ArrayList<>(
              List.of(
                  "abs(x)",
                  "clz(x)",
                  "popcount(x)",
                  "mad_hi(x, y, z)",
                  "mad_sat(x, y, z)",
                  "bitselect(x, y, z)",
                  "select(x, y, z)"));
      List.of("abs_diff", "add_sat", "sub_sat", "hadd", "rhadd", "min", "max", "mul_hi", "rotate")
          .forEach(name -> calls.add(name + "(x, y)"));
      if (type.bytes() < Long.BYTES) {
        calls.add("upsample(x, (" + Basic.integer(type.bytes(), false) + ")y)");
      }
      calls.forEach(call -> statements.add(type + " x = a, y = b, z = c; r = " + call));
    }
    compare(WHOLE, WHOLE.length * WHOLE.length);
  }

  @Test
  void conversionsOfIntegers() {
    for (Basic from : Dice.INTEGERS) {
      for (Basic to : Dice.INTEGERS) {
        statements.add("r = convert_%s((%s)a)".formatted(to, from));
        statements.add("r = convert_%s_sat((%s)a)".formatted(to, from));
      }
      REALS.forEach(
          to ->
              MODES.forEach(
                  mode ->
                      statements.add(
                          "r = as_long((double)convert_%s%s((%s)a))".formatted(to, mode, from))));
    }
    compare(WHOLE, WHOLE.length);
  }

  @Test
  void conversionsOfFloats() {
    for (Basic from : REALS) {
      for (String mode : MODES) {
        for (Basic to : Dice.INTEGERS) {
          statements.add("%s x = real; r = convert_%s_sat%s(x)".formatted(from, to, mode));
          statements.add(
              "%s x = real; if (x >= %d && x <= 127) r = convert_%s%s(x)"
                  .formatted(from, to.isUnsigned() ? 0 : -128, to, mode));
        }
        statements.add(
            "%s x = real; if (x == x) r = as_int(convert_float%s(x))".formatted(from, mode));
      }
    }
    compare(REAL, REAL.length);
  }

  @Test
  void storesOfHalves() {
    for (Basic from : REALS) {
      MODES.forEach(
          mode ->
              statements.add(
                  "ushort h; vstore_half%s((%s)real, 0, (half *)&h); r = (h & 0x7fff) > 0x7c00 ? -1 : h"
                      .formatted(mode, from)));
    }
    compare(REAL, REAL.length);
  }

  @Test
  void loadsOfAllHalves() {
    statements.add(
        "ushort h = a; float x = vload_half(0, (half *)&h); r = x != x ? -1 : as_uint(x)");
    compare(LongStream.range(0, 1 << Short.SIZE).toArray(), 1 << Short.SIZE);
  }

  /**
   * Runs each statement for the first values, or pairs of values, and reports its first difference.
   */
  private void compare(long[] values, int items) {
    StringBuilder source =
        new StringBuilder(
            """
        #pragma OPENCL EXTENSION cl_khr_fp64 : enable
        kernel void sweep(global long *out, global const long *values, int count) {
          int i = get_global_id(0);
          long a = values[i % count], b = values[i / count], c = values[(i + i / count * 7) % count];
          double real = as_double(a);
          out += i;
        """);
    statements.forEach(
        statement ->
            source
                .append("{ long r = 0; ")
                .append(statement)
                .append("; *out = r; out += get_global_size(0); }\n"));
    Program program = Program.compile(source + "}");
    long[] expected = run(Engines.DRIVER.orElseThrow(), program, values, items);
    long[] found = run(Engines.ours().get("cpu-scalar"), program, values, items);
    List<String> differences = new ArrayList<>();
    for (int row = 0; row < statements.size(); row++) {
      int start = row * items;
      String statement = statements.get(row);
      IntStream.range(0, items)
          .filter(i -> found[start + i] != expected[start + i])
          .limit(1)
          .forEach(
              i ->
                  differences.add(
                      "%s: for a = %x, b = %x, %x and not the driver's %x"
                          .formatted(
                              statement,
                              values[i % values.length],
                              values[i / values.length],
                              found[start + i],
                              expected[start + i])));
    }
    assertThat(differences).isEmpty();
  }

  private long[] run(Device device, Program program, long[] values, int items) {
    long[] out = new long[items * statements.size()];
    device.build(program, null).launch(Grid.of(items), out, values, values.length);
    return out;
  }
}
