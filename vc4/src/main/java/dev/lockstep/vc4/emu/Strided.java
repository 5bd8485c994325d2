package dev.lockstep.vc4.emu;

/** Copies words along the rows or down the columns of an array. */
final class Strided {
  private Strided() {}

  static void copy(
      int[] source, int from, int sourceStep, int[] target, int to, int targetStep, int count) {
    if (sourceStep == 1 && targetStep == 1) {
      System.arraycopy(source, from, target, to, count);
      return;
    }
    for (int i = 0; i < count; i++, from += sourceStep, to += targetStep) {
      target[to] = source[from];
    }
  }
}
