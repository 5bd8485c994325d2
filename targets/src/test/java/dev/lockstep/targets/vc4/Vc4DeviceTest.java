package dev.lockstep.targets.vc4;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.pass.Twins;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.Interpreter;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.vc4.isa.Chip;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of kernel is held to the interpreter, on one QPU and on twelve. */
class Vc4DeviceTest {
  private static final int CELLS = 4096;

  private static Program program(String body) {
    return Program.compile(
        "kernel void k(global int *out, global const int *in, int n) {\nint i = get_global_id(0);\n"
            + body
            + "\n}");
  }

  private static int[] numbers(long seed) {
    return new Random(seed).ints(CELLS).toArray();
  }

  /** Returns the listing. */
  private static String agrees(String body, Grid grid) {
    Program program = program(body);
    Kernel plain = program.kernel(null, Vc4Arithmetic.INSTANCE);
    int[] expected = numbers(1);
    Arguments arguments = Arguments.bind(plain.signature(), expected, numbers(2), 5);
    Interpreter.run(plain, Vc4Arithmetic.INSTANCE, grid, arguments, _ -> {});
    assertThat(expected).isNotEqualTo(numbers(1));
    String listing = "";
    for (int qpus : new int[] {Math.max(1, Math.ceilDiv(grid.groupItems(), 16)), 12}) {
      CompiledKernel kernel = new Vc4Device(qpus, Budget.QUICK).build(program, null);
      int[] found = numbers(1);
      kernel.launch(grid, found, numbers(2), 5);
      assertThat(found).as("on %d QPUs", qpus).isEqualTo(expected);
      listing = kernel.listing(new Foreknown(grid, Map.of()));
    }
    return listing;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 15, 16, 17, 64, 1000})
  void anArrayIsDoubledInPlace(int count) {
    int[] cells = IntStream.range(0, 1001).toArray();
    new Vc4Device(12, Budget.QUICK)
        .build(program("out[i] *= 2;"), null)
        .launch(Grid.of(count), cells, new int[1], 0);
    assertThat(cells).isEqualTo(IntStream.range(0, 1001).map(i -> i < count ? 2 * i : i).toArray());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "global const int *p = in + 200 + i; out[i] = p[-3] - *(p - n * 7) + p[-i];",
        "int a[9] = {0}; for (int k = 0; k < 20; k++) a[(uint)in[i + k] % 9] += k; out[i] = a[i % 9];",
        "int a[50] = {0}; for (int k = 0; k < 20; k++) a[(uint)in[i + k] % 50] += k; out[i] = a[i % 50];",
        "long far = (long)in[i] * n; __builtin_assume(far < 1L << 33 | far > 0); __builtin_assume(get_global_id(0) < 100); out[i] = far >> 9;",
        "vstore3(vload3(i, in).zxy + n, i, out);",
        "uchar16 v = vload16(i, (global const uchar *)in);"
            + "vstore16(v.sfedcba9876543210 + (uchar16)(v.hi, v.even).s0123456701234567, i, (global uchar *)out);",
        "char16 v = ((global const char16 *)in)[i]; ((global char16 *)out)[i] = shuffle(v, as_uchar16(v));",
        "((global uchar *)out)[i + 1] = ((global const char *)in)[i + 3] / 3;",
        "((global short *)out)[i + 1] = ((global const ushort *)in)[3 * i] % (i + 1);",
        "out[i] = in[i] * in[i + 1] + in[i] / (in[i + 2] >> i % 31 | 2) + mul_hi(in[i], n);",
        "uint x = in[i] & 0xfff | 1, steps = 0; for (; x != 1; steps++) x = x & 1 ? 3 * x + 1 : x / 2; out[i] = steps;",
        "if (i % 3) out[3000 - 7 * i] = i; else if (i < n * 9) out[i] = in[4095 - i * 90];",
        "for (int k = 0; k < n; k++) { out[i + 128 * k + 128] += out[i + 128 * k] >> 1; }",
        "constant int table[] = {3, 1, 4, 1, 5}; out[i] = table[i % 5];",
        "atomic_add(out + i % 3, in[i]); atomic_max(out + 9, in[i]);",
        "out[i] = in[n] + in[n + 1] * in[n + 2] - in[n + 3] + i;",
        "int8 v = vload8(0, in + i * n * 8); if (i != 70) vstore8(v.s76543210, 0, out + i * n * 7);",
        "typedef struct __attribute__((packed)) { char c; int w; } P;"
            + "((global P *)out)[i].w = ((global const P *)in)[i + 1].w;",
        "out[i] = as_int(sin(in[i] * 1e-7f) / sqrt(i + 1.0f) + pow(1.5f, i * 0.1f));"
      })
  void itAgreesWithTheInterpreter(String body) {
    agrees(body, Grid.of(100));
  }

  @Test
  void loopsOverTwoArraysSpillWhatTheRegistersCannotHold() {
    String body =
        """
        int a[40], b[40];
        #define EACH _Pragma("unroll") for (int j = 0; j < 40; j++)
        EACH { a[j] = in[i + j]; b[j] = out[i + 40 * j]; }
        for (int k = 0; k < n + i % 2; k++) EACH { a[j] += b[(j + 1) % 40] ^ in[k]; b[j] -= a[j] >> 3; }
        EACH out[i + 40 * j] = a[j] ^ b[j];""";
    assertThat(agrees(body, Grid.of(40))).contains("values have no register");
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "5, 1", "16, 1", "4, 4", "24, 3", "32, 2", "192, 1"})
  void workGroupsShareLocalMemoryBetweenBarriers(int width, int height) {
    String body =
        """
        local int sums[192];
        int size = get_local_size(0) * get_local_size(1);
        int member = get_local_id(0) + get_local_size(0) * get_local_id(1);
        int item = i + get_global_size(0) * get_global_id(1);
        sums[member] = in[item];
        for (int step = 1; step < size; step *= 2) {
          barrier(CLK_LOCAL_MEM_FENCE);
          int other = member >= step ? sums[member - step] : 0;
          barrier(CLK_LOCAL_MEM_FENCE);
          sums[member] += other;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        out[item] = sums[member] - sums[size - 1] + get_group_id(0);""";
    agrees(body, Grid.of(7 * width, 2 * height).withLocal(width, height));
  }

  @Test
  void theListingNamesAnAccessThatGoesLaneByLane() {
    assertThat(agrees("out[i] = 1;\nout[200 + i * i] = 2;", Grid.of(40)))
        .containsOnlyOnce("Slow: line")
        .contains("Slow: line 4");
  }

  @Test
  void everyWordOfALoopIsBlamedOnItsLine() {
    Kernel plain =
        program("int x = in[i];\nwhile (x != 1) x += 2;\nout[i] = x;")
            .kernel(null, Vc4Arithmetic.INSTANCE);
    Shader shader =
        Shader.compile(
            Shader.OPTIMIZER.simplify(plain),
            new Setting(1, Twins.none(plain.signature()), List.of()),
            Budget.QUICK);
    assertThat(shader.origins().stream().filter(span -> span.line() == 4))
        .hasSizeGreaterThan(Chip.BRANCH_DELAY_SLOTS);
  }

  @Test
  void aKernelThatExpandsTooFarIsRefused() {
    Program divisions = program("int x = i;" + "x = n / x + 1;\n".repeat(1500) + "out[i] = x;");
    assertThatThrownBy(new Vc4Device(1, Budget.QUICK).build(divisions, null)::listing)
        .hasMessageContaining("more than 50000 operations");
  }

  @Test
  void subGroupsShuffle() {
    agrees(
        "for (int k = 0; k < 8; k++) out[i] += k * sub_group_shuffle(in[i + k], (uint)in[i + 1] % 8);",
        Grid.of(48).withLocal(24));
  }

  @Test
  void idsRunThroughThreeDimensionsFromTheirOffsets() {
    agrees(
        "out[i + 80 * get_global_id(1) + 800 * get_global_id(2)] = i * get_work_dim() + get_global_offset(1);",
        Grid.of(70, 3, 2).withOffset(3, 5, 2));
  }

  @Test
  void oneArrayMayBeTwoArguments() {
    int[] both = {1, 2, 3};
    new Vc4Device(12, Budget.QUICK)
        .build(program("out[i] += 10; out[i] += in[i];"), null)
        .launch(Grid.of(3), both, both, 0);
    assertThat(both).containsExactly(22, 24, 26);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          out[i] = in[i + 100];                           | 3 | 16  | 16  | outside
          double d = in[i]; out[i] = d;                   | 3 | 16  | 16  | no doubles
          printf("%f", 1.5f);                             | 3 | 16  | 16  | cannot call printf
          atom_inc((global long *)out);                   | 3 | 16  | 16  | no 64-bit atomics
          constant int t[300000] = {1}; out[i] = t[i];    | 3 | 16  | 16  | more than 1 MiB
          int a[100000]; a[in[i]] = 1; out[i] = a[i];     | 3 | 16  | 16  | more than 64 MiB
          out[i] = get_local_id(0);                       | 1 | 256 | 256 | at most 192 work-items
          """)
  void mistakesAreReportedAtTheirLines(String body, int line, int global, int local, String words) {
    assertThatThrownBy(
            () ->
                new Vc4Device(12, Budget.QUICK)
                    .build(program(body), null)
                    .launch(Grid.of(global).withLocal(local), new int[256], new int[16], 0))
        .hasMessageContainingAll("<text>:" + line + ":", words);
  }
}
