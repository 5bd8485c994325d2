package dev.lockstep.vc4.fft;

import static dev.lockstep.vc4.isa.Chip.LANES;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The tables of angles that GPU_FFT's shaders read, in blocks of one pair of floats a lane.
 *
 * <p>A pass of radix 16, 32 or 64 starts from a base table of (cos a, sin a). It advances that by a
 * step table of (2 sin²(a/2), sin a), which loses less than a cosine near 1 would.
 */
final class Twiddles {
  private final double turn;
  private final IntStream.Builder words = IntStream.builder();

  /** The turn is 2π, with the sign of the transform's exponent. */
  Twiddles(double turn) {
    this.turn = turn;
  }

  /** Adds a base table, turned by a fraction of the circle. */
  void base(int radix, double fraction) {
    table(radix, turn * fraction, false);
  }

  void step(int radix, double fraction) {
    table(radix, turn * fraction, true);
  }

  /** Each butterfly stage above the first four has blocks of its own, and doubles the angle. */
  private void table(int radix, double angle, boolean isStep) {
    double spread = isStep ? 0 : turn / radix;
    if (radix > LANES) {
      add(radix / 2, lane -> spread * lane + angle, isStep);
      table(radix / 2, 2 * angle, isStep);
    } else {
      add(LANES, lane -> lane == 0 ? 0 : packed(lane, spread, angle), isStep);
    }
  }

  /** The four stages share a block: one with n different angles has them in lanes n to 2n - 1. */
  private static double packed(int lane, double spread, double angle) {
    int count = Integer.highestOneBit(lane);
    return (spread * (lane - count) + angle) * LANES / (2 * count);
  }

  private void add(int count, IntToDoubleFunction angles, boolean isStep) {
    for (int i = 0; i < count; i++) {
      double angle = angles.applyAsDouble(i);
      double halfSine = StrictMath.sin(angle / 2);
      double first = isStep ? 2 * halfSine * halfSine : StrictMath.cos(angle);
      words.add(Float.floatToRawIntBits((float) first));
      words.add(Float.floatToRawIntBits((float) StrictMath.sin(angle)));
    }
  }

  int[] words() {
    return words.build().toArray();
  }
}
