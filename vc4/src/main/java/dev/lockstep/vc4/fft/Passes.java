package dev.lockstep.vc4.fft;

import java.util.List;

/** How GPU_FFT splits a length into passes, each of a radix of 16, 32 or 64. */
record Passes(int length, List<Integer> radices) {
  static final int QPUS = 8;
  static final int SHORTEST = 1 << 8;
  static final int LONGEST = 1 << 22;

  /** By length, from the shortest. */
  private static final List<List<Integer>> RADICES =
      List.of(
          List.of(16, 16),
          List.of(32, 16),
          List.of(32, 32),
          List.of(64, 32),
          List.of(16, 16, 16),
          List.of(32, 16, 16),
          List.of(32, 32, 16),
          List.of(32, 32, 32),
          List.of(64, 32, 32),
          List.of(32, 16, 16, 16),
          List.of(32, 16, 16, 32),
          List.of(32, 16, 32, 32),
          List.of(32, 32, 32, 32),
          List.of(64, 32, 32, 32),
          List.of(64, 64, 32, 32));

  static boolean exist(int length) {
    return Integer.bitCount(length) == 1 && length >= SHORTEST && length <= LONGEST;
  }

  static Passes of(int length) {
    return new Passes(length, RADICES.get(Integer.numberOfTrailingZeros(length / SHORTEST)));
  }

  /** Each pass moves the points to the other buffer. */
  boolean endInSecondBuffer() {
    return radices.size() % 2 == 1;
  }

  /** Returns the first pass's base table, and a step table for each later pass. */
  int[] sharedTwiddles(double turn) {
    Twiddles twiddles = new Twiddles(turn);
    twiddles.base(radices.getFirst(), 0);
    int done = radices.getFirst();
    for (int radix : radices.subList(1, radices.size())) {
      done *= radix;
      // In the last pass neighbouring angles go to neighbouring QPUs.
      twiddles.step(radix, (done == length ? QPUS : 1.0) / done);
    }
    return twiddles.words();
  }

  /** Returns the base table from which a QPU starts the last pass. */
  int[] ownTwiddles(double turn, int qpu) {
    Twiddles twiddles = new Twiddles(turn);
    twiddles.base(radices.getLast(), (double) qpu / length);
    return twiddles.words();
  }
}
