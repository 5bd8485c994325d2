package dev.lockstep.bench;

import java.util.Arrays;

/** Times warm code. */
public final class Stopwatch {
  private static final int SAMPLES = 9;

  private Stopwatch() {}

  /**
   * Returns the median time of each task in seconds. After a warm-up the tasks take turns, so that
   * a change in the machine's load meets them all.
   */
  static double[] medians(double secondsEach, Runnable... tasks) {
    double[][] samples = new double[tasks.length][SAMPLES];
    for (Runnable task : tasks) {
      mean(secondsEach, task);
    }
    for (int sample = 0; sample < SAMPLES; sample++) {
      for (int task = 0; task < tasks.length; task++) {
        samples[task][sample] = mean(secondsEach / SAMPLES, tasks[task]);
      }
    }
    return Arrays.stream(samples).mapToDouble(Stopwatch::median).toArray();
  }

  public static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  private static double mean(double seconds, Runnable task) {
    long start = System.nanoTime();
    int runs = 0;
    double elapsed;
    do {
      task.run();
      runs++;
      elapsed = (System.nanoTime() - start) * 1e-9;
    } while (elapsed < seconds);
    return elapsed / runs;
  }
}
