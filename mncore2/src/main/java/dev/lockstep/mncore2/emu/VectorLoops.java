package dev.lockstep.mncore2.emu;

import dev.lockstep.core.HiddenClasses;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loops of {@link VectorUnit}, which {@link Hot} copies. */
final class VectorLoops implements VectorUnit.Loops {
  private static final VectorUnit.@Nullable Spec FIXED =
      HiddenClasses.constant(MethodHandles.lookup(), VectorUnit.Spec.class);

  private final VectorUnit.Spec given;

  VectorLoops(VectorUnit.Spec given) {
    this.given = given;
  }

  @Override
  public void singles(int[] a, int[] b, int[] c, int[] z, int from, int to) {
    VectorUnit.Spec spec = FIXED == null ? given : FIXED;
    for (int i = from; i < to; i++) {
      z[i] = (int) spec.datapath().fma(a[i], b[i], c[i], spec.result());
    }
  }

  @Override
  public void doubles(int[][] a, int[][] b, int[][] c, int[][] z, int from, int to) {
    VectorUnit.Spec spec = FIXED == null ? given : FIXED;
    for (int i = from; i < to; i++) {
      long x = Kernel.join(a[0][i], a[1][i]);
      long y = Kernel.join(b[0][i], b[1][i]);
      long addend = Kernel.join(c[0][i], c[1][i]);
      boolean hostMay = FIXED != null && spec.result().bits() == Long.SIZE;
      long result = hostMay ? HostDoubleFma.fma(x, y, addend) : HostDoubleFma.DOUBTFUL;
      if (result == HostDoubleFma.DOUBTFUL) {
        result = spec.datapath().fma(x, y, addend, spec.result());
      }
      result <<= Long.SIZE - spec.result().bits();
      z[0][i] = (int) (result >>> Integer.SIZE);
      z[1][i] = (int) result;
    }
  }
}
