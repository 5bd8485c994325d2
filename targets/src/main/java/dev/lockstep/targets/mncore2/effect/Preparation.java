package dev.lockstep.targets.mncore2.effect;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.pass.Bounding;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.targets.Refusals;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;

/** The passes that every kernel for this target goes through. They leave its loops as they are. */
public final class Preparation {
  private static final Arithmetic ARITHMETIC = MnCore2Arithmetic.INSTANCE;

  /** The machine cannot branch, so no branch is worth keeping. */
  static final Optimizer OPTIMIZER = new Optimizer(ARITHMETIC, Integer.MAX_VALUE, 0);

  private Preparation() {}

  public static Kernel simplified(Kernel lowered) {
    return OPTIMIZER.simplify(Refusals.unlessHuge(lowered));
  }

  /**
   * Follows the assumptions of a simplified kernel that has had its launch put in. No two memories
   * may be the same array.
   */
  public static Kernel specialised(Kernel launched) {
    return bounded(OPTIMIZER.reorder(OPTIMIZER.simplify(launched)));
  }

  static Kernel bounded(Kernel kernel) {
    return new Rewriter(new Bounding(kernel, ARITHMETIC).run(), ARITHMETIC).run();
  }
}
