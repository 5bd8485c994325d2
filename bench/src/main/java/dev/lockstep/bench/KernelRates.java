package dev.lockstep.bench;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.Buffer;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;
import dev.lockstep.targets.opencl.Installed;
import dev.lockstep.targets.opencl.OpenClDevice;
import java.util.List;
import java.util.Random;

/**
 * Times kernels on the CPU target beside the first OpenCL driver, or beside its own scalar code if
 * there is none.
 */
final class KernelRates {
  private static final int SIDE = 512;
  private static final int CELLS = SIDE * SIDE;

  private static final String HEAD =
      """
      kernel void k(global const float *a, global const float *b, global float *c, int n) {
        int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
      """;

  private record Case(String name, Grid grid, String body) {}

  private static final Grid PLANE = Grid.of(SIDE, SIDE).withLocal(32, 8);
  private static final List<Case> CASES =
      List.of(
          new Case("A launch of one row", Grid.of(SIDE, 1).withOffset(0, 7), "c[i] = a[i] + b[i];"),
          new Case(
              "Five-point stencil",
              PLANE,
              "if (x > 0 && y > 0 && x < n - 1 && y < n - 1) c[i] = a[i] - (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]) / 4;"),
          new Case("Transposition", PLANE, "c[i] = a[x * n + y];"),
          new Case(
              "Matrix product",
              PLANE,
              "c[i] = 0; for (int k = 0; k < n; k++) c[i] += a[y * n + k] * b[k * n + x];"),
          new Case(
              "Loop of differing length",
              PLANE,
              "float z = 0; int k = 0; while (k < 200 && z < 4) { z = z * z + a[i]; k++; } c[i] = k;"),
          new Case(
              "Sums with barriers",
              PLANE,
              """
              local float part[256];
              int own = get_local_id(1) * 32 + get_local_id(0);
              part[own] = a[i];
              for (int step = 128; step > 0; step /= 2) {
                barrier(CLK_LOCAL_MEM_FENCE);
                if (own < step) part[own] += part[own + step];
              }
              if (own == 0) c[i] = part[0];
              """),
          new Case("exp, log and sin", PLANE, "c[i] = exp(a[i]) * log(b[i]) + sin(a[i]);"));

  private KernelRates() {}

  static void measure() {
    CpuDevice.Options options = CpuDevice.Options.of(Runtime.getRuntime().availableProcessors());
    try (Device ours = new CpuDevice(options, _ -> {});
        Device peer =
            Installed.all().isEmpty()
                ? new CpuDevice(options.with(CpuDevice.Mode.SCALAR), _ -> {})
                : new OpenClDevice(null)) {
      System.out.printf(
          "Beside %s, with vectors of %d bits.%n%n", peer.name(), CpuDevice.vectorBits());
      System.out.printf("| Kernel | `cpu` (us) | Peer (us) | Speed-up |%n|---|--:|--:|--:|%n");
      for (Case kernel : CASES) {
        double[] seconds = Stopwatch.medians(2, launch(ours, kernel), launch(peer, kernel));
        System.out.printf(
            "| %s | %,.1f | %,.1f | %.1f |%n",
            kernel.name(), seconds[0] * 1e6, seconds[1] * 1e6, seconds[1] / seconds[0]);
      }
    }
  }

  private static Runnable launch(Device device, Case kernel) {
    CompiledKernel built = device.build(Program.compile(HEAD + kernel.body() + "}"), null);
    Random random = new Random(1);
    Object[] arguments = {
      buffer(device, random), buffer(device, random), buffer(device, random), SIDE
    };
    return () -> {
      built.launch(kernel.grid(), arguments);
      device.finish();
    };
  }

  private static Buffer buffer(Device device, Random random) {
    float[] numbers = new float[CELLS];
    for (int i = 0; i < CELLS; i++) {
      numbers[i] = random.nextFloat(0.01f, 1);
    }
    return device.buffer(numbers);
  }
}
