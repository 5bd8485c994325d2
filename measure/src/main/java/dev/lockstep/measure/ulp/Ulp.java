package dev.lockstep.measure.ulp;

import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Progress;
import dev.lockstep.targets.CompiledKernel;
import dev.lockstep.targets.Device;
import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Measures the error of a function on a device, in units in the last place. */
public final class Ulp {
  private static final long FLOATS = 1L << Float.SIZE;
  private static final int BATCH = 1 << 20;
  private static final int PARTS = 16;

  /** So many samples are judged at once, in a fraction of a second. */
  private static final int FLOAT_SAMPLES = 1 << 18;

  private static final int DOUBLE_SAMPLES = 1 << 12;

  /** A sample first finds an error near the worst, so that few runs need a close look. */
  private static final int SCOUTS = 1 << 16;

  private final Subject subject;
  private final CompiledKernel kernel;
  private final int threads;
  private final Domain domain;

  public Ulp(Subject subject, Device device, int threads) {
    this.subject = subject;
    this.kernel = device.build(subject.program(), Subject.KERNEL);
    this.threads = threads;
    domain = Domain.of(device, subject.precision());
  }

  /** Measures on the special values and on seeded random arguments. */
  public Accuracy sampled(int count) {
    Inputs inputs = new Inputs(subject.reference(), subject.precision());
    int batch = subject.precision() == Precision.FLOAT ? FLOAT_SAMPLES : DOUBLE_SAMPLES;
    int total = inputs.fixed() + count;
    Accuracy all = new Accuracy(subject.precision());
    try (Progress progress = Progress.of("sampling")) {
      for (int done = 0; done < total; done += batch) {
        double[] x = new double[Math.min(batch, total - done)];
        double[] y = new double[x.length];
        inputs.next(x, y);
        all.addAll(at(x, y));
        progress.at(done + x.length, total);
      }
    }
    return all;
  }

  /** Measures on given arguments. A function of one argument takes ones as its second. */
  public Accuracy at(double[] x, double[] y) {
    double[] results = evaluate(x, y);
    return inParts(
        part -> {
          Accuracy found = new Accuracy(subject.precision());
          int end = (int) ((part + 1L) * x.length / PARTS);
          for (int i = (int) ((long) part * x.length / PARTS); i < end; i++) {
            Sample sample = subject.reference().judge(subject.precision(), x[i], y[i], results[i]);
            if (domain.covers(sample)) {
              found.add(sample);
            }
          }
          return found;
        });
  }

  /** Measures a function of one float on all 2^32 arguments. */
  public Accuracy exhaustive() {
    return over(0, FLOATS, sampled(SCOUTS).worst().error());
  }

  /** Measures on the floats with the bits {@code from} up to {@code to}, in whole batches. */
  Accuracy over(long from, long to, double known) {
    Accuracy all = new Accuracy(Precision.FLOAT);
    float[] x = new float[BATCH];
    float[] results = new float[BATCH];
    int share = BATCH / PARTS;
    try (Progress progress = Progress.of("trying every float")) {
      for (long first = from; first < to; first += BATCH) {
        for (int i = 0; i < BATCH; i++) {
          x[i] = Float.intBitsToFloat((int) first + i);
        }
        kernel.launch(Grid.of(BATCH), x, x, results);
        double worst = Math.max(known, all.worst().error());
        all.addAll(
            inParts(
                part ->
                    new Neighbours(subject.reference(), x, results)
                        .within(domain)
                        .judge(part * share, (part + 1) * share, worst)));
        progress.at((double) (first + BATCH - from), (double) (to - from));
      }
    }
    return all;
  }

  private double[] evaluate(double[] x, double[] y) {
    double[] results = new double[x.length];
    if (subject.precision() == Precision.DOUBLE) {
      kernel.launch(Grid.of(x.length), x, y, results);
    } else {
      float[] narrow = new float[x.length];
      kernel.launch(Grid.of(x.length), floats(x), floats(y), narrow);
      Arrays.setAll(results, i -> narrow[i]);
    }
    return results;
  }

  private static float[] floats(double[] values) {
    float[] narrow = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      narrow[i] = (float) values[i];
    }
    return narrow;
  }

  /** The parts are joined in order, so the result does not depend on the threads. */
  private Accuracy inParts(IntFunction<Accuracy> part) {
    try (ForkJoinPool pool = new ForkJoinPool(threads)) {
      return pool.submit(
              () -> IntStream.range(0, PARTS).parallel().mapToObj(part).reduce(Accuracy::addAll))
          .join()
          .orElseThrow();
    }
  }
}
