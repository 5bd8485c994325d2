package dev.lockstep.targets.cpu;

/**
 * Chooses between a variant's scalar and vector code for one thread, by timing both. The slower
 * gets a share of the time: at first enough to have it compiled, and then only enough to notice
 * when it has become the faster. That also covers code that the JIT compiler fails to vectorise, or
 * throws away and compiles again.
 */
final class Pace {
  /** Work that ends sooner would be over before vector code was fast. */
  private static final long WORTH_VECTORS_NANOS = 40_000_000;

  private static final long TRAINING_NANOS = 200_000_000;
  private static final long HOPEFUL_NANOS = 700_000_000;
  private static final double COLD_NANOS_PER_NODE = 10;

  private static final int EMPTY_CALLS = 2100;
  private static final int EMPTY_CALLS_AT_ONCE = 700;

  private final Variant variant;
  private int emptyCalls;
  private boolean favoursVectors;
  private boolean knowsOfWin;
  private boolean probing;
  private double nanosPerItem;
  private long scalarNanos;
  private long lastProbeNanos;

  /** The time given to vector code since it was last the faster. */
  private long probedNanos;

  /** The time that the slower code may still use. */
  private double credit;

  /** A running mean of the logarithm of the other code's time over the favourite's. */
  private double lead;

  Pace(Variant variant) {
    this.variant = variant;
    favoursVectors = variant.mode == CpuDevice.Mode.VECTOR;
    nanosPerItem = COLD_NANOS_PER_NODE * (variant.size + 1) * (variant.hasLoops ? 100 : 1);
  }

  double nanosPerItem() {
    return nanosPerItem;
  }

  boolean isSettled() {
    return favoursVectors
        || probedNanos >= HOPEFUL_NANOS
        || variant.mode != CpuDevice.Mode.ADAPTIVE
        || VectorApi.BITS == 0;
  }

  Stage[] choose(Tile tile) {
    Stage[] vector = variant.vector();
    if (!knowsOfWin && variant.vectorsHaveWon) {
      // The code is compiled for all threads, so the others need not find that out again.
      knowsOfWin = true;
      favoursVectors = true;
      lead = 1;
      emptyCalls = EMPTY_CALLS;
    }
    probing = vector != null && credit > 0 && !probing;
    if (vector == null || favoursVectors == probing) {
      return variant.scalar;
    }
    if (emptyCalls < EMPTY_CALLS) {
      promote(vector, tile);
    }
    return vector;
  }

  void record(long items, long nanos) {
    double perItem = Math.max(1, nanos) / (double) items;
    if (probing) {
      probed(perItem, nanos);
      return;
    }
    nanosPerItem = perItem;
    scalarNanos += favoursVectors ? 0 : nanos;
    if (variant.mode == CpuDevice.Mode.ADAPTIVE
        && (scalarNanos > WORTH_VECTORS_NANOS || knowsOfWin)) {
      variant.askForVectors();
      credit = Math.min(credit + nanos * share(), 1);
    }
  }

  /**
   * The JIT compiler takes a whole method only after many calls, however long each is. Until then
   * its loops box their vectors.
   */
  private void promote(Stage[] stages, Tile tile) {
    for (int call = 0; call < EMPTY_CALLS_AT_ONCE; call++, emptyCalls++) {
      for (Stage stage : stages) {
        for (Stage form = stage; form != null; form = form.general) {
          form.run(tile, 0, 0);
        }
      }
    }
  }

  private double share() {
    if (favoursVectors) {
      return lead < 0.3 ? 0.05 : 0.004;
    }
    return probedNanos < TRAINING_NANOS
        ? 1
        : (probedNanos < HOPEFUL_NANOS || lead < 0.3) ? 0.15 : 0.01;
  }

  /**
   * Neighbouring batches mostly have like work, and the limit on a vote keeps those that do not
   * from deciding.
   */
  private void probed(double perItem, long nanos) {
    // One probe that the system interrupts must not stop the next ones for long.
    long cost = Math.min(nanos, lastProbeNanos);
    lastProbeNanos = nanos;
    credit -= cost;
    probedNanos += favoursVectors ? 0 : cost;
    lead += (Math.clamp(Math.log(perItem / nanosPerItem), -1, 1) - lead) / 4;
    if (lead < -0.1) {
      favoursVectors = !favoursVectors;
      probedNanos = Math.min(probedNanos, TRAINING_NANOS / 2);
      lead = -lead;
      credit = 0;
      knowsOfWin = true;
      variant.vectorsHaveWon = true;
    }
  }
}
