package dev.lockstep.targets.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.InputException;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.ReferenceDevice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What is particular to the CPU: tiles, threads, lanes and faults. The language tests and the
 * random kernels cover the rest.
 */
class CpuDeviceTest {
  private static final int ITEMS = 96;

  static Stream<CpuDevice.Options> options() {
    return Stream.of(CpuDevice.Mode.SCALAR, CpuDevice.Mode.VECTOR)
        .flatMap(
            mode ->
                Stream.of(CpuDevice.Options.of(1).with(mode), new CpuDevice.Options(3, mode, 6)));
  }

  private static CompiledKernel build(Device device, String body) {
    return device.build(
        Program.compile(
            "kernel void k(global int *a, global int *b, int n) {\nint i = get_global_id(0);\n"
                + body
                + "\n}"),
        null);
  }

  private static int[] counting(int length) {
    return IntStream.range(0, length).toArray();
  }

  @Test
  void theTestsHaveVectors() {
    assertThat(CpuDevice.vectorBits()).isGreaterThanOrEqualTo(128);
  }

  @ParameterizedTest
  @MethodSource("options")
  void faultsNameTheLineAndTheWorkItem(CpuDevice.Options options) {
    Map<String, String> faults = new LinkedHashMap<>();
    faults.put("b[i] = a[i + 1];", "work-item 95 accesses element 96 of 'a', which has 96");
    faults.put("if (i != 0) b[i - 2] = 1;", "work-item 1 accesses element -1 of 'b'");
    faults.put("if (i > 90) b[i] = a[i + 2];", "work-item 94 accesses element 96 of 'a'");
    faults.put("b[i] = a[a[i] == 37 ? 1000 : 0];", "work-item 37 accesses element 1000 of 'a'");
    faults.put("((global int4 *)b)[i] = i;", "work-item 24 accesses element 96 of 'b'");
    faults.put(
        "if (i != 48) { int2 v = ((global int2 *)a)[i]; b[i] = v.x * v.y; }",
        "work-item 49 accesses element 98 of 'a'");
    faults.put("b[i == 41 ? -5 : i] = 1;", "work-item 41 accesses element -5 of 'b'");
    faults.put("if (i == 70) b[0] = a[n];", "work-item 70 accesses element 96 of 'a'");
    faults.put(
        "if (i == 19) ((global char *)b)[4 * n] = 1;", "work-item 19 accesses element 384 of 'b'");
    faults.put("if (i == 19) atomic_inc(b + n);", "work-item 19 accesses element 96 of 'b'");
    faults.put(
        "b[i] = a[i == 50 ? 1L << 32 : 0];", "work-item 50 accesses 'a' far outside its bounds");
    faults.put(
        "b[i] = ((global int4 *)a)[(a[i] == 7) << 30].x;",
        "work-item 7 accesses 'a' far outside its bounds");
    faults.put(
        "int own[4] = {0}; b[i] = own[a[i] == 22 ? 4 : 1];",
        "work-item 22 accesses 'own' outside its 16 bytes");
    faults.put(
        "local int all[31]; all[get_local_id(0)] = i;",
        "work-item 31 accesses element 31 of 'all'");
    faults.put(
        "global int *p = i == 64 ? 0 : a; b[i] = *p;", "work-item 64 uses a null or stray pointer");
    faults.put(
        "if (i != 40) barrier(1);",
        "work-item 32 reaches this barrier, and work-item 40 of the same group does not");
    try (Device device = new CpuDevice(options, _ -> {})) {
      faults.forEach(
          (body, message) ->
              assertThatThrownBy(
                      () ->
                          build(device, body)
                              .launch(
                                  Grid.of(ITEMS).withLocal(32),
                                  counting(ITEMS),
                                  new int[ITEMS],
                                  ITEMS),
                      body)
                  .isInstanceOf(InputException.class)
                  .hasMessageContaining("<text>:3:")
                  .hasMessageContaining(message));
    }
  }

  @ParameterizedTest
  @MethodSource("options")
  void lanesThatAreOffMayLieOutsideAnArray(CpuDevice.Options options) {
    int[] b = new int[ITEMS - 5];
    try (Device device = new CpuDevice(options, _ -> {})) {
      build(device, "if (i >= 3 && i < n + 3) b[i - 3] = a[i - 3] + a[(i - 3) * 7 % n];")
          .launch(Grid.of(ITEMS), counting(b.length), b, b.length);
    }
    assertThat(b).isEqualTo(IntStream.range(0, b.length).map(i -> i + i * 7 % b.length).toArray());
  }

  @ParameterizedTest
  @MethodSource("options")
  void argumentsMayBeTheSameArray(CpuDevice.Options options) {
    int[] both = new int[ITEMS];
    int[] apart = new int[ITEMS];
    try (Device device = new CpuDevice(options, _ -> {})) {
      CompiledKernel kernel = build(device, "for (int k = 0; k < n; k++) b[i] += a[i] + 1;");
      kernel.launch(Grid.of(ITEMS), new int[ITEMS], apart, 5);
      kernel.launch(Grid.of(ITEMS), both, both, 5);
    }
    assertThat(apart).containsOnly(5);
    assertThat(both).containsOnly(31);
  }

  @ParameterizedTest
  @MethodSource("options")
  void lanesMayLieAlongAnyDimension(CpuDevice.Options options) {
    int[] b = new int[40 * 40];
    try (Device device = new CpuDevice(options, _ -> {})) {
      CompiledKernel kernel =
          build(
              device, "int j = get_global_id(1); b[i * n + j] = 100 * i + j + get_global_size(0);");
      kernel.launch(Grid.of(9, 35).withOffset(2, 3), new int[1], b, 40);
      assertThatThrownBy(
              () ->
                  kernel.launch(
                      Grid.of(1, 32).withOffset(39, 10), new int[1], new int[b.length], 40))
          .hasMessageContaining("work-item (39, 40) accesses element 1600");
    }
    assertThat(b)
        .isEqualTo(
            IntStream.range(0, b.length)
                .map(
                    at ->
                        (at / 40 >= 2 && at / 40 < 11 && at % 40 >= 3 && at % 40 < 38)
                            ? 100 * (at / 40) + at % 40 + 9
                            : 0)
                .toArray());
  }

  @ParameterizedTest
  @MethodSource("options")
  void arraysOfVectorsMoveAsWholeVectors(CpuDevice.Options options) {
    String update =
        "V v = ((global V *)a)[i] * 3 + ((global V *)b)[i]; v.s0 -= v.s1; ((global V *)b)[i] = v;";
    for (String type : List.of("int2", "int4", "int8", "float4", "long2", "ulong4")) {
      for (String guard : List.of("", "if (i % 23 != 3 && i < n)")) {
        String source =
            "kernel void k(global E *a, global E *b, int n) { int i = get_global_id(0);"
                + guard
                + "{"
                + update
                + "}}";
        Program program =
            Program.compile(
                "#define V " + type + "\n#define E " + type.replaceAll("\\d", "") + "\n" + source);
        int items = guard.isEmpty() ? ITEMS : ITEMS - 3;
        try (Device device = new CpuDevice(options, _ -> {})) {
          assertThat(updated(device, program, items))
              .as(type + guard)
              .isEqualTo(updated(new ReferenceDevice(_ -> {}), program, items));
        }
      }
    }
  }

  private static Object updated(Device device, Program program, int items) {
    CompiledKernel kernel = device.build(program, null);
    Parameter first = kernel.signature().parameters().getFirst();
    int lanes = Integer.parseInt(program.source().line(1).replaceAll("\\D", ""));
    Cell element = Buffers.element(first.scalar());
    Object[] arrays = {
      Buffers.allocate(element, items * lanes), Buffers.allocate(element, items * lanes)
    };
    Random random = new Random(1);
    for (Object array : arrays) {
      for (int i = 0; i < items * lanes; i++) {
        element.write(
            Buffers.segment(array),
            (long) i * element.bytes(),
            Float.floatToIntBits(random.nextInt(1000)));
      }
    }
    kernel.launch(Grid.of(ITEMS), arrays[0], arrays[1], items);
    return arrays[1];
  }

  @Test
  void atomicsCountEveryWorkItemOfEveryThread() {
    int[] bins = new int[7];
    try (Device device = new CpuDevice(4, _ -> {})) {
      CompiledKernel kernel = build(device, "atomic_inc(b + i % n);");
      for (int launch = 0; launch < 50; launch++) {
        kernel.launch(Grid.of(7 * 3000), new int[1], bins, 7);
      }
    }
    assertThat(bins).containsOnly(50 * 3000);
  }

  @Test
  void theFirstFaultIsReportedWhateverTheThreads() {
    try (Device device = new CpuDevice(4, _ -> {})) {
      CompiledKernel kernel = build(device, "if (i >= 70000) b[i] = 1;");
      for (int launch = 0; launch < 20; launch++) {
        assertThatThrownBy(() -> kernel.launch(Grid.of(1 << 18), new int[1], new int[1], 0))
            .hasMessageContaining("work-item 70000 ");
      }
    }
  }

  @Test
  void aLongSeriesOfLaunchesKeepsItsResultsAsTheCodeChanges() {
    int[] b = new int[5003];
    int launches = 4000;
    try (Device device = new CpuDevice(2, _ -> {})) {
      CompiledKernel kernel = build(device, "for (int k = 0; k < n; k++) b[i] = b[i] * 31 + a[i];");
      int[] a = counting(b.length);
      for (int launch = 0; launch < launches; launch++) {
        kernel.launch(Grid.of(b.length), a, b, 20);
      }
    }
    int ofOne = IntStream.range(0, 20 * launches).reduce(0, (sum, _) -> sum * 31 + 1);
    assertThat(b).isEqualTo(IntStream.range(0, b.length).map(i -> i * ofOne).toArray());
  }

  @Test
  void aKernelMayBeLargerThanAnyMethod() {
    int terms = 1500;
    String body =
        IntStream.range(0, terms)
            .mapToObj(k -> "x = x * 3 + a[(i + " + k + ") % n];")
            .collect(Collectors.joining("\n"));
    int[] b = new int[ITEMS];
    try (Device device =
        new CpuDevice(CpuDevice.Options.of(1).with(CpuDevice.Mode.VECTOR), _ -> {})) {
      build(
              device,
              "int x = 0; if (i != 5) for (int turn = 0; turn < n / 48; turn++) {"
                  + body
                  + "} b[i] = x;")
          .launch(Grid.of(ITEMS), counting(ITEMS), b, ITEMS);
    }
    assertThat(b)
        .isEqualTo(
            IntStream.range(0, ITEMS)
                .map(
                    i ->
                        i == 5
                            ? 0
                            : IntStream.range(0, 2 * terms)
                                .reduce(0, (x, k) -> x * 3 + (i + k % terms) % ITEMS))
                .toArray());
  }
}
