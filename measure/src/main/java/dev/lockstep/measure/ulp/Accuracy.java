package dev.lockstep.measure.ulp;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The errors that a measurement found. */
public final class Accuracy {
  private final Precision precision;
  private final double[] worstOfBin = new double[1 << Precision.BIN_BITS];
  private Sample worst = new Sample(0, 0, 0, 0, -1);
  private @Nullable Sample wrongZero;
  private long inputs;

  Accuracy(Precision precision) {
    this.precision = precision;
  }

  public Precision precision() {
    return precision;
  }

  /** Returns the first result with the largest error. */
  public Sample worst() {
    return worst;
  }

  /** Returns the first zero with the wrong sign, which no distance shows. */
  public Optional<Sample> wrongZero() {
    return Optional.ofNullable(wrongZero);
  }

  public long inputs() {
    return inputs;
  }

  double worstOfBin(int bin) {
    return worstOfBin[bin];
  }

  void add(Sample sample) {
    count(sample.x(), sample.error(), 1);
    if (sample.error() > worst.error()) {
      worst = sample;
    }
    if (wrongZero == null && sample.isWrongZero()) {
      wrongZero = sample;
    }
  }

  /** Counts inputs near {@code x}, whose largest error is known not to be a new worst. */
  void count(double x, double error, int count) {
    int bin = precision.bin(x);
    worstOfBin[bin] = Math.max(worstOfBin[bin], error);
    inputs += count;
  }

  Accuracy addAll(Accuracy later) {
    for (int bin = 0; bin < worstOfBin.length; bin++) {
      worstOfBin[bin] = Math.max(worstOfBin[bin], later.worstOfBin[bin]);
    }
    worst = later.worst.error() > worst.error() ? later.worst : worst;
    wrongZero = wrongZero == null ? later.wrongZero : wrongZero;
    inputs += later.inputs;
    return this;
  }
}
