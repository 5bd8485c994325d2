package dev.lockstep.bench;

import dev.lockstep.compiler.Program;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Source;
import dev.lockstep.core.Traceable;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.targets.imagine.ImagineDevice;
import dev.lockstep.targets.imagine.ImagineKernel;
import dev.lockstep.targets.imagine.Pipeline;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The intervals of Imagine's example kernels, and the speed of its emulator and its reader, in CPU
 * time.
 */
final class ImagineRates {
  private static final int ITEMS = 1 << 14;
  private static final int SAMPLES = 9;
  private static final double SAMPLE_SECONDS = 0.1;

  private ImagineRates() {}

  static void measure() {
    System.out.println(
        "| Kernel | Bound | Interval | Copies | Instructions | Million instructions a second |");
    System.out.println("|---|--:|--:|--:|--:|--:|");
    Grid line = Grid.of(ITEMS);
    String listing = report("imagine/dct.cl", line, floats(8), floats(8));
    report("imagine/convolution.cl", Grid.of(128, 128), floats(2), floats(1), floats(1));
    report("imagine/fft.cl", line, floats(4), floats(2), floats(4), 4);
    report("showcase/hsv.cl", line, floats(3), floats(3));
    report("showcase/exp2.cl", line, floats(1), floats(1));
    report(
        "imagine/residual-blocks.cl",
        Grid.of(128, 16),
        words(),
        words(),
        words(),
        words(),
        words());

    System.out.println("\n| Listing (MB) | Reading (MB/s) |\n|--:|--:|");
    for (int megabytes = 1; megabytes <= 16; megabytes *= 4) {
      String text = listing.repeat((megabytes << 20) / listing.length());
      System.out.printf(
          "| %.1f | %.0f |%n",
          text.length() / 1e6,
          text.length() / 1e6 / seconds(() -> Listing.of("big.uc", text).unknownLines()));
    }
  }

  private static float[] floats(int perItem) {
    Random random = new Random(perItem);
    float[] floats = new float[perItem * ITEMS];
    IntStream.range(0, floats.length).forEach(i -> floats[i] = random.nextFloat());
    return floats;
  }

  private static int[] words() {
    return new Random(0).ints(3 * ITEMS).toArray();
  }

  private static String report(String file, Grid grid, Object... arguments) {
    ImagineDevice device = new ImagineDevice();
    List<Traceable> loaded = new ArrayList<>();
    device.onLaunch(machine -> loaded.add(machine.fork()));
    ImagineKernel kernel =
        device.build(
            Program.compile(Source.read(Path.of("examples", file)), Program.Options.NONE), null);
    kernel.launch(grid, arguments);
    double seconds = seconds(() -> loaded.forEach(machine -> machine.fork().run()));
    Pipeline loop = kernel.pipeline();
    System.out.printf(
        "| %s | %d | %d | %d | %d | %.1f |%n",
        file,
        loop.bound(),
        loop.interval(),
        loop.copies(),
        loop.instructions(),
        device.cost().cycles() / seconds / 1e6);
    return kernel.listing();
  }

  /**
   * Returns the median of a task's CPU time on this thread, after as many samples of warming up.
   */
  private static double seconds(Runnable task) {
    double[] samples = new double[SAMPLES];
    for (int i = 0; i < 2 * SAMPLES; i++) {
      samples[i % SAMPLES] = sample(task);
    }
    return Stopwatch.median(samples);
  }

  private static double sample(Runnable task) {
    double start = cpuSeconds();
    int runs = 0;
    for (; cpuSeconds() - start < SAMPLE_SECONDS; runs++) {
      task.run();
    }
    return (cpuSeconds() - start) / runs;
  }

  private static double cpuSeconds() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() * 1e-9;
  }
}
