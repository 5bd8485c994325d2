package dev.lockstep.vc4.fft;

import dev.lockstep.vc4.emu.Memory;

/**
 * Catches a shader that is made for another length, which nothing in its words would tell. It notes
 * a batch's largest point, and afterwards works that one point out again from its job's output.
 */
final class Probe {
  /** Of the input's norm. It is over ten times what GPU_FFT's error can add up to. */
  private static final double TOLERANCE = 2e-5;

  /** Beyond these norms overflow or the loss of denormals may rightly spoil the result. */
  private static final double SMALLEST_NORM = 1e-20;

  private static final double LARGEST_NORM = 1e30;

  private final Batch batch;
  private final Memory memory;
  private int job;
  private int index;
  private double real;
  private double imaginary;
  private double norm;

  /** Looks at the input, which the transform destroys. */
  Probe(Batch batch, Memory memory) {
    this.batch = batch;
    this.memory = memory;
    double largest = -1;
    for (int row = 0; row < batch.jobs; row++) {
      double energy = 0;
      for (int point = 0; point < batch.length(); point++) {
        double x = part(batch.input(row), 2 * point);
        double y = part(batch.input(row), 2 * point + 1);
        energy += x * x + y * y;
        if (x * x + y * y > largest) {
          largest = x * x + y * y;
          job = row;
          index = point;
          real = x;
          imaginary = y;
        }
      }
      norm = job == row ? Math.sqrt(energy) : norm;
    }
  }

  private double part(int buffer, int number) {
    return Float.intBitsToFloat(memory.word(buffer + number * Float.BYTES));
  }

  /** Tells whether the output can be the transform of the input. */
  boolean agrees(double turn) {
    if (!(norm > SMALLEST_NORM && norm < LARGEST_NORM)) {
      return true;
    }
    int length = batch.length();
    double cos = Math.cos(-turn * index / length);
    double sin = Math.sin(-turn * index / length);
    double x = 0;
    double y = 0;
    // The inverse transform at one point is a polynomial, here by Horner's rule.
    for (int point = length - 1; point >= 0; point--) {
      double turned = x * cos - y * sin;
      y = x * sin + y * cos + part(batch.output(job), 2 * point + 1);
      x = turned + part(batch.output(job), 2 * point);
    }
    return Math.hypot(x / length - real, y / length - imaginary) <= TOLERANCE * norm;
  }
}
