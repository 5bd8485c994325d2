package dev.lockstep.targets.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.run.LocalBytes;
import dev.lockstep.core.Source;
import dev.lockstep.targets.Buffer;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.cpu.CpuDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenClDeviceTest {
  private static final String ADD =
      """
      kernel void add(global const int *x, global int *y, int a) {
        __builtin_assume(a != 0);
        y[get_global_id(0)] += a * x[get_global_id(0)];
      }
      """;

  private final OpenClDevice device = new OpenClDevice(null);
  @TempDir Path folder;

  /** CI installs a driver, and must not pass by skipping. */
  @BeforeAll
  static void needsADriver() {
    assumeTrue(System.getenv("LOCKSTEP_REQUIRE_OPENCL") != null || !Installed.all().isEmpty());
  }

  @AfterEach
  void close() {
    device.close();
  }

  private CompiledKernel build(String text) {
    return device.build(Program.compile(text), null);
  }

  @Test
  void plainArraysHoldTheResultsOfASubRange() {
    int[] y = {10, 20, 30, 40};
    CompiledKernel add = build(ADD);
    add.launch(Grid.of(2).withOffset(1), new int[] {1, 2, 3, 4}, y, -2);
    add.launch(Grid.of(0), new int[0], y, 1);
    assertThat(y).containsExactly(10, 16, 24, 40);
    assertThat(add.listing()).contains(ADD, device.name());
  }

  /** The driver cannot take this from its cache. */
  private void buildAFreshText() {
    build(ADD + "constant long unique = " + System.nanoTime() + ";");
  }

  @Test
  void theJvmsOwnFaultsDoNotDisturbTheDriversCompiler() {
    buildAFreshText();
    AtomicBoolean isOver = new AtomicBoolean();
    // A thread in a compiled loop stops at a safepoint by a fault.
    Runnable spin =
        () -> {
          while (!isOver.get()) {
            Thread.onSpinWait();
          }
        };
    Runnable stop =
        () -> {
          while (!isOver.get()) {
            Thread.getAllStackTraces();
          }
        };
    Stream.of(spin, stop).forEach(Thread.ofPlatform().daemon()::start);
    try {
      for (int i = 0; i < 8; i++) {
        assertThatNoException().isThrownBy(this::buildAFreshText);
      }
    } finally {
      isOver.set(true);
    }
  }

  @Test
  void subGroupsHaveEightWorkItemsAsOnTheCpu() {
    Program program =
        Program.compile(
            """
            kernel void other(global int *a) { a[0] = 1; }
            kernel __attribute__((reqd_work_group_size(4, 6, 1)))
            void turn(global float *a, global long *b)
            {
              int i = get_global_id(1) * 8 + get_global_id(0);
              a[i] = sub_group_shuffle(i / 2.0f, get_sub_group_local_id() + 3);
              b[i] = sub_group_shuffle((long)i << 33, get_max_sub_group_size() - 1);
            }
            """);
    Object[] theirs = {new float[48], new long[48]};
    Object[] ours = {new float[48], new long[48]};
    device.build(program, "turn").launch(Grid.of(8, 6), theirs);
    new CpuDevice().build(program, "turn").launch(Grid.of(8, 6), ours);
    assertThat(theirs).isEqualTo(ours);
    assertThat((float[]) theirs[0]).startsWith(1.5f, 4, 4.5f);
  }

  @Test
  void buffersStayOnTheDeviceUntilTheyAreCopied() {
    int[] y = {1, 2};
    CompiledKernel add = build(ADD);
    Buffer resident = device.buffer(y);
    add.launch(Grid.of(2), resident, resident, 1);
    add.launch(Grid.of(2), new int[] {100, 200}, resident, 1);
    assertThat(y).containsExactly(1, 2);
    resident.download();
    assertThat(y).containsExactly(102, 204);
    y[0] = 5;
    resident.upload();
    add.launch(Grid.of(2), resident, resident, 1);
    resident.download();
    assertThat(y).containsExactly(10, 408);
    resident.close();
    assertThatThrownBy(() -> add.launch(Grid.of(2), y, resident, 1)).hasMessageContaining("closed");
  }

  @Test
  void anArrayPassedTwiceIsOneMemory() {
    int[] both = {0, 0};
    build("kernel void k(global int *a, global int *b, global int *c) { a[0] = 7; b[1] = b[0]; }")
        .launch(Grid.of(1), both, both, new int[0]);
    assertThat(both).containsExactly(7, 7);
  }

  @Test
  void everyKindOfArgumentArrives() {
    double[] out = new double[7];
    build(
            """
            typedef struct { int count; float weight; } Pair;
            __attribute__((reqd_work_group_size(2, 1, 1)))
            kernel void k(global double *out, char c, ushort s, long l, float f, float3 v, Pair p,
                          local int *shared) {
              shared[get_local_id(0)] = get_local_size(0);
              barrier(CLK_LOCAL_MEM_FENCE);
              if (get_local_id(0) == 0) {
                out[0] = c; out[1] = s; out[2] = l; out[3] = f; out[4] = v.z;
                out[5] = p.count * p.weight; out[6] = shared[1];
              }
            }
            """)
        .launch(
            Grid.of(2),
            out,
            -3,
            65535,
            1L << 40,
            0.5,
            new float[] {1, 2, 3, 0},
            new int[] {3, Float.floatToIntBits(1.5f)},
            new LocalBytes(8));
    assertThat(out).containsExactly(-3, 65535, 0x1p40, 0.5, 3, 4.5, 2);
  }

  @Test
  void argumentsAreCheckedAsOnOtherTargets() {
    assertThatThrownBy(() -> build(ADD).launch(Grid.of(1), new float[1], new int[1], 1))
        .hasMessageContainingAll("<text>:1:", "'x'", "takes int[], not float[]");
    CompiledKernel greedy = build("kernel void k(local int *a, local int *b) { a[0] = b[0]; }");
    LocalBytes most = new LocalBytes(LocalBytes.MAX);
    assertThatThrownBy(() -> greedy.launch(Grid.of(1), most, most))
        .hasMessageContaining("bytes of local memory, not " + 2 * LocalBytes.MAX);
  }

  @Test
  void foldersAndDefinesStayText() throws IOException {
    Path headers = Files.createDirectory(folder.resolve("my \"headers\" -DB=9"));
    Path sources = Files.createDirectory(folder.resolve("my kernels"));
    Files.writeString(headers.resolve("far.h"), "#ifndef B\n#define B 20\n#endif\n");
    Files.writeString(sources.resolve("near.h"), "#include <far.h>\n#define A 100\n");
    Path file =
        Files.writeString(
            sources.resolve("k.cl"),
            "#include \"near.h\"\nkernel void k(global int *y) { *y = A + B + C + D; }");
    Program.Options options = new Program.Options(List.of(headers), List.of("C=5 -D", "D"));
    int[] y = new int[1];
    device.build(Program.compile(Source.read(file), options), "k").launch(Grid.of(1), y);
    assertThat(y).containsExactly(125);
  }

  /** Drivers would take the module's own pom.xml, from the working folder. */
  @Test
  void headersAreFoundAsOurOwnPreprocessorFindsThem() throws IOException {
    Path headers = Files.createDirectory(folder.resolve("i n"));
    Files.writeString(headers.resolve("pom.xml"), "#define A 4\n#include \"../near.h\"\n");
    Files.writeString(headers.resolve("named.h"), "#define B 30\n");
    Files.writeString(
        folder.resolve("near.h"), "#pragma once\n#include <pom.xml>\nint f() { return A; }");
    Path file =
        Files.writeString(
            folder.resolve("k.cl"),
            "#include \"near.h\"\n#include NAME\nkernel void k(global int *y) { *y = f() + B; }");
    Program.Options options = new Program.Options(List.of(headers), List.of("NAME=\"named.h\""));
    int[] y = new int[1];
    device.build(Program.compile(Source.read(file), options), "k").launch(Grid.of(1), y);
    assertThat(y).containsExactly(34);
  }

  @Test
  void theDriversErrorsPointAtTheUsersLines() throws IOException {
    Path sources = Files.createDirectory(folder.resolve("a b"));
    Files.writeString(sources.resolve("h.h"), "\nint f(void) { return __LOCKSTEP__; }\n");
    Path file =
        Files.writeString(
            sources.resolve("k.cl"),
            "#include \"h.h\"\nkernel void k(global int *y) { *y = __LOCKSTEP__; }");
    Program program = Program.compile(Source.read(file), Program.Options.NONE);
    assertThatThrownBy(() -> device.build(program, null))
        .hasMessageContainingAll(
            sources.resolve("h.h") + ":2:22: error: the driver rejects this",
            file + ":2:37: error: the driver rejects this: use of undeclared identifier");
  }

  @Test
  void aDeviceIsChosenByNumberOrByName() {
    Installed last = Installed.all().getLast();
    assertThat(Installed.choose(Integer.toString(last.number())).name()).isEqualTo(last.name());
    assertThatThrownBy(() -> Installed.choose("abacus"))
        .hasMessageContainingAll("no device matches 'abacus'", "choose one of 0 (");
    assumeTrue(last.number() == 0);
    assertThat(Installed.choose(last.name().substring(1).toUpperCase(Locale.ROOT)).number())
        .isZero();
  }
}
