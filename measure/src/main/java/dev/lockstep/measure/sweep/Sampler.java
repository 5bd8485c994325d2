package dev.lockstep.measure.sweep;

import dev.lockstep.targets.Device;
import dev.lockstep.targets.cpu.CpuDevice;
import java.util.ArrayList;
import java.util.List;

/** Warms work up, and times batches of it. */
final class Sampler {
  private static final double BATCH_SECONDS = 0.1;

  /** Work is warm when this many batches in a row have been no faster than an earlier one. */
  private static final int LEVEL_BATCHES = 3;

  private static final double FASTER = 1.03;
  private static final double MOST_WARMING_SECONDS = 10;

  private Sampler() {}

  static List<Double> rates(Subject.Prepared work, Device device, int samples) {
    long times = work.least();
    double fastest = 0;
    double spent = 0;
    for (int level = 0; level < LEVEL_BATCHES && spent < MOST_WARMING_SECONDS; ) {
      double seconds = seconds(work, times);
      boolean isCompiling = device instanceof CpuDevice cpu && !cpu.isWarm();
      level =
          (isCompiling || seconds < BATCH_SECONDS / 2 || times / seconds > FASTER * fastest)
              ? 0
              : level + 1;
      fastest = Math.max(fastest, times / seconds);
      spent += seconds;
      times = Math.clamp(Math.round(times * BATCH_SECONDS / seconds), work.least(), 8 * times);
    }
    List<Double> rates = new ArrayList<>();
    while (rates.size() < samples) {
      rates.add(times * work.work().units() / seconds(work, times));
    }
    return rates;
  }

  private static double seconds(Subject.Prepared work, long times) {
    long start = System.nanoTime();
    work.runTimes().accept(times);
    return Math.max(1, System.nanoTime() - start) * 1e-9;
  }
}
