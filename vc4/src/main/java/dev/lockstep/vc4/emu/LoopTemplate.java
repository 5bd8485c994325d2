package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.LANES;
import static java.util.Objects.requireNonNull;

import dev.lockstep.core.HiddenClasses;
import dev.lockstep.vc4.arith.Operation;
import java.lang.invoke.MethodHandles;
import java.util.function.IntBinaryOperator;

/** The code that {@link Loops} copies for each operation. The original is never loaded. */
final class LoopTemplate extends Loops {
  private static final Operation OPERATION =
      requireNonNull(HiddenClasses.constant(MethodHandles.lookup(), Operation.class));

  /** Written out, it is too long to be inlined, and so is compiled once for all blocks. */
  @Override
  void all(int[] to, int[] x, int[] y) {
    to[15] = OPERATION.result().applyAsInt(x[15], y[15]);
    to[14] = OPERATION.result().applyAsInt(x[14], y[14]);
    to[13] = OPERATION.result().applyAsInt(x[13], y[13]);
    to[12] = OPERATION.result().applyAsInt(x[12], y[12]);
    to[11] = OPERATION.result().applyAsInt(x[11], y[11]);
    to[10] = OPERATION.result().applyAsInt(x[10], y[10]);
    to[9] = OPERATION.result().applyAsInt(x[9], y[9]);
    to[8] = OPERATION.result().applyAsInt(x[8], y[8]);
    to[7] = OPERATION.result().applyAsInt(x[7], y[7]);
    to[6] = OPERATION.result().applyAsInt(x[6], y[6]);
    to[5] = OPERATION.result().applyAsInt(x[5], y[5]);
    to[4] = OPERATION.result().applyAsInt(x[4], y[4]);
    to[3] = OPERATION.result().applyAsInt(x[3], y[3]);
    to[2] = OPERATION.result().applyAsInt(x[2], y[2]);
    to[1] = OPERATION.result().applyAsInt(x[1], y[1]);
    to[0] = OPERATION.result().applyAsInt(x[0], y[0]);
  }

  @Override
  void some(int[] to, int[] x, int[] y, int mask) {
    for (int rest = mask; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      to[lane] = OPERATION.result().applyAsInt(x[lane], y[lane]);
    }
  }

  @Override
  void allInline(int[] to, int[] x, int[] y) {
    for (int lane = 0; lane < LANES; lane++) {
      to[lane] = OPERATION.result().applyAsInt(x[lane], y[lane]);
    }
  }

  @Override
  int carries(int[] x, int[] y) {
    IntBinaryOperator carry = OPERATION.carry();
    int mask = 0;
    if (carry != null) {
      for (int lane = LANES - 1; lane >= 0; lane--) {
        mask = 2 * mask + carry.applyAsInt(x[lane], y[lane]);
      }
    }
    return mask;
  }
}
