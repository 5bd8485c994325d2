package dev.lockstep.targets.imagine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Source;
import dev.lockstep.core.Traceable;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.cpu.CpuDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the target refuses, its faults, its costs, and kernels that test its limits. */
class ImagineDeviceTest {
  private static final String HEAD =
      "kernel void k(global int *a, global int *b) {\nint i = get_global_id(0);\n";

  private static ImagineKernel build(String settings, String body) {
    Description machine =
        Description.read(Source.of("m", "format 1\n" + settings.replace(',', '\n')));
    return new ImagineDevice(machine, Budget.QUICK).build(Program.compile(HEAD + body + "}"), null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          barrier(CLK_GLOBAL_MEM_FENCE);                 |                   | Imagine has no barriers
          atomic_inc(a);                                 |                   | Imagine has no atomics
          printf("%d", i);                               |                   | Imagine has no printf
          a[i] = (double)i;                              |                   | this target has no doubles
          a[i] = b[b[i]];                                |                   | this address in 'b' depends on data
          for (int j = 0; j < a[i]; j++) a[i] += b[j];   |                   | has no small bound
          a[i] = sub_group_shuffle(i, 1);                | clusters 4        | the machine has 4
          int t[300]; t[b[i]] = 1; a[i] = t[a[i]];       |                   | more than the scratchpad's 256 words
          int t[3] = {i}; a[i] = t[b[i]];                | registers scratchpad 1 | RF:16 (SPIDXRF_0) overflows
          a[i + 1] = 0;                                  |                   | work-item 15 accesses element 16 of 'a', which has 16
          if (b[i] == 5) a[i] = b[i + 12];               |                   | work-item 5 accesses element 17 of 'b'
          if (b[i] > 6) a[i + 12] = 0;                   |                   | work-item 7 accesses element 19 of 'a'
          int t[4] = {i}; a[i] = t[b[i]];                |                   | work-item 4 accesses 't' outside its bounds
          int s = 0; while (s < b[i] - 8) s += s ? b[99] : 1; a[i] = s; | | work-item 10 accesses 'b' outside its bounds
          """)
  void aRefusalOrAFaultNamesItsLine(String body, String settings, String message) {
    assertThatThrownBy(
            () ->
                build(Objects.toString(settings, ""), body)
                    .launch(Grid.of(16), new int[16], IntStream.range(0, 16).toArray()))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("<text>:3:")
        .hasMessageContaining(message);
  }

  @Test
  void aKernelMustFitTheMicrocodeStore() {
    assertThatThrownBy(build("microcode 4", "a[i] = b[i] / a[i];")::listing)
        .hasMessageContaining("<text>:1:13: error: the kernel needs more than the 4 instructions");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a[i] = -b[i] * 99; a[i] += ((global short *)a)[2 * i + i % 2];                   | adders 3
          a[i] = 7;                                                                        | streams 2
          a[i] = b[(b[i] & 3) + i / 2];                                                    | adders 3
          a[(b[i] % 3 ? i : 0) + (b[i] > 50 ? 1 : 0)] = b[i] % 3 ? b[i] : 0;               | adders 3
          if (i < 0) a[i] = 7;                                                             | clusters 1
          if (b[i] == 99) a[i] = b[i + 999];                                               | clusters 64
          int n = 0; for (int x = b[i] + 1; x != 1; n++) x = x & 1 ? 3 * x + 1 : x / 2; a[i] = n; | clusters 7
          int t[100]; for (int j = 0; j < 100; j++) t[j] = i * j; a[i] = t[b[i] % 100];     | adders 3
          a[i] = (long)b[i] * 123456789012 / (i + 3);                                      | adders 3
          int v[40], s = 0; for (int j = 0; j < 40; j++) v[j] = s += b[i] ^ j; for (int j = 39; j >= 0; j--) s = s * 3 ^ v[j]; a[i] = s; | registers adder 3,registers multiplier 3
          """)
  void aKernelAgreesWithTheCpu(String body, String settings) {
    int[] b = IntStream.range(0, 45).toArray();
    int[] found = new int[b.length];
    int[] expected = new int[b.length];
    build(settings, body).launch(Grid.of(b.length), found, b);
    try (Device cpu = new CpuDevice()) {
      cpu.build(Program.compile(HEAD + body + "}"), null).launch(Grid.of(b.length), expected, b);
    }
    assertThat(found).isEqualTo(expected);
  }

  @Test
  void storesThatEveryLaterLoadMayMeetAreRefusedBeforeAllPairsAreTried() {
    ImagineKernel kernel =
        build("microcode 64", "for (int j = 0; j < 1000; j++) a[i * j & 63] += a[i + j & 63];");
    assertThatThrownBy(kernel::listing).hasMessageContaining("more than the 64 instructions");
  }

  @Test
  void aShuffleOfAHugeLaunchIsCompiledFromOneWorkGroup() {
    ImagineKernel kernel =
        build("", "a[i] = sub_group_shuffle(b[i], get_sub_group_local_id() ^ 1);");
    assertThat(kernel.listing(new Foreknown(Grid.of(1 << 29, 1 << 20), Map.of())))
        .contains("COMMUCPERM");
  }

  @Test
  void aValueThatChangesOnlyInALateIterationIsAStream() {
    int[] a = new int[5000];
    build("", "a[i] = (i & 7) * b[0] + i / 4999;").launch(Grid.of(a.length), a, new int[] {2});
    assertThat(a)
        .isEqualTo(IntStream.range(0, a.length).map(i -> (i & 7) * 2 + i / 4999).toArray());
  }

  @Test
  void aTableIsFilledAtAWordACycle() {
    String entries =
        IntStream.range(0, 100).mapToObj(k -> "" + k * k).collect(Collectors.joining(","));
    Program program =
        Program.compile(
            "constant int squares[] = {" + entries + "};" + HEAD + "a[i] = squares[b[i]];}");
    ImagineKernel kernel = new ImagineDevice().build(program, null);
    int[] a = new int[3];
    kernel.launch(Grid.of(3), a, new int[] {99, 0, 7});
    assertThat(a).containsExactly(9801, 0, 49);
    assertThat(kernel.pipeline().instructions()).isLessThan(130);
  }

  @Test
  void aTurnedStoreKeepsItsPlaceAmongTheOthers() {
    int[] a = new int[100];
    String body =
        "int j = get_global_id(1); a[10 * i + j] = b[10 * j + i]; if (i == j) a[11 * i] = -1;";
    build("", body).launch(Grid.of(10, 10), a, IntStream.range(0, 100).toArray());
    assertThat(a)
        .isEqualTo(
            IntStream.range(0, 100).map(k -> k % 11 == 0 ? -1 : k % 10 * 10 + k / 10).toArray());
  }

  @Test
  void oneArrayMayBeTwoArguments() {
    ImagineKernel kernel = build("", "a[i] = 5; a[i + 8] = b[i];");
    int[] both = new int[16];
    kernel.launch(Grid.of(8), both, new int[16]);
    assertThat(both[8]).isZero();
    both[0] = 0;
    kernel.launch(Grid.of(8), both, both);
    assertThat(both).containsOnly(5);
  }

  @Test
  void costsCountCyclesAndStreamsOverSeveralRuns() {
    ImagineDevice device = new ImagineDevice();
    List<Traceable> runs = new ArrayList<>();
    device.onLaunch(runs::add);
    int items = 100_000;
    int[] a = new int[items];
    device
        .build(Program.compile(HEAD + "a[i] = b[i] + i;}"), null)
        .launch(Grid.of(items), a, IntStream.range(0, items).toArray());
    assertThat(a).isEqualTo(IntStream.range(0, items).map(i -> 2 * i).toArray());
    assertThat(runs).hasSize(2);
    assertThat(device.cost().cycles()).isBetween(items / 8L, items / 8L + 20);
    assertThat(device.cost().hostBytes())
        .as("an input, the ids and an output")
        .isEqualTo(3L * Integer.BYTES * items);
  }

  @Test
  void aListingNamesItsSourceLinesAndRunsByItself() {
    String listing = build("", "int x = b[i];\na[i] = x * x;").listing();
    assertThat(listing).containsPattern("OP: IMUL LINE:4 .*// <text>:4");
    Imagine imagine =
        new Imagine(Imagine.assemble(listing)).bind("b", IntStream.range(0, 24).toArray());
    imagine.run();
    assertThat(imagine.words("a")).isEqualTo(IntStream.range(0, 24).map(x -> x * x).toArray());
  }
}
