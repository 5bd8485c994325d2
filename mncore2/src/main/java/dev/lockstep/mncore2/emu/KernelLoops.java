package dev.lockstep.mncore2.emu;

import dev.lockstep.core.HiddenClasses;
import dev.lockstep.mncore2.arith.LaneOp;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loops of a {@link Kernel}, which {@link Hot} copies. */
final class KernelLoops implements Kernel.Loops {
  private static final Kernel.@Nullable Spec FIXED =
      HiddenClasses.constant(MethodHandles.lookup(), Kernel.Spec.class);

  private final Kernel.Spec given;

  KernelLoops(Kernel.Spec given) {
    this.given = given;
  }

  @Override
  public void words(int[] x, int[] y, int[] z) {
    Kernel.Spec spec = FIXED == null ? given : FIXED;
    LaneOp op = spec.op();
    if (spec.bits() == Integer.SIZE) {
      for (int i = 0; i < z.length; i++) {
        z[i] = (int) op.apply(x[i], y[i]);
      }
    } else {
      for (int i = 0; i < z.length; i++) {
        int upper = (int) op.apply(x[i] >> Short.SIZE, y[i] >> Short.SIZE);
        z[i] = (upper << Short.SIZE) | ((int) op.apply((short) x[i], (short) y[i]) & 0xffff);
      }
    }
  }

  @Override
  public void longWords(int[] xHigh, int[] xLow, int[] yHigh, int[] yLow, int[] zHigh, int[] zLow) {
    LaneOp op = (FIXED == null ? given : FIXED).op();
    for (int i = 0; i < zLow.length; i++) {
      long z = op.apply(Kernel.join(xHigh[i], xLow[i]), Kernel.join(yHigh[i], yLow[i]));
      zHigh[i] = (int) (z >>> Integer.SIZE);
      zLow[i] = (int) z;
    }
  }
}
