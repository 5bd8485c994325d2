package dev.lockstep.bench;

import com.google.gson.JsonPrimitive;
import dev.lockstep.core.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;

/** Starts the studio and the language server, and times what they are asked. */
final class Servers {
  static final String COLUMNS =
      " | Median (ms) | Worst | Processor, median | Worst |\n|---|--:|--:|--:|--:|";

  private static final List<Process> STARTED = new ArrayList<>();

  private Servers() {}

  /** Starts a command whose processor time counts in the reports. */
  static Process start(String... command) throws IOException {
    STARTED.removeIf(server -> !server.isAlive());
    STARTED.add(new ProcessBuilder(command).start());
    return STARTED.getLast();
  }

  static void report(String name, int times, IntConsumer action) {
    double[] milliseconds = new double[times];
    double[] used = new double[times];
    for (int i = 0; i < times; i++) {
      long start = System.nanoTime();
      long before = usedMilliseconds();
      action.accept(i);
      used[i] = (double) (usedMilliseconds() - before);
      milliseconds[i] = (System.nanoTime() - start) * 1e-6;
    }
    System.out.printf("| %s | %s | %s |%n", name, spread(milliseconds), spread(used));
  }

  private static String spread(double[] values) {
    return "%,.0f | %,.0f"
        .formatted(Stopwatch.median(values), Arrays.stream(values).max().orElseThrow());
  }

  /**
   * Returns the processor time of the servers, on all threads, which a busy machine changes less.
   */
  private static long usedMilliseconds() {
    return STARTED.stream()
        .flatMap(server -> server.info().totalCpuDuration().stream())
        .mapToLong(Duration::toMillis)
        .sum();
  }

  static double peakMegabytes(Process server) {
    String status = Source.read(Path.of("/proc", Long.toString(server.pid()), "status")).text();
    return number(status, "VmHWM") * 1024e-6;
  }

  static String quote(String text) {
    return new JsonPrimitive(text).toString();
  }

  /** Returns the first number after a name. */
  static long number(String text, String name) {
    return Long.parseLong(
        Pattern.compile(name + "\\W+(\\d+)")
            .matcher(text)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
  }
}
