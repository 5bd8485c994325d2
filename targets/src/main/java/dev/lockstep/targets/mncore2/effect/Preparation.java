package dev.lockstep.targets.mncore2.effect;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.pass.Bounding;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.targets.Foreknown;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;

/** The passes that every kernel for this target goes through. They leave its loops as they are. */
public final class Preparation {
  private static final Arithmetic ARITHMETIC = MnCore2Arithmetic.INSTANCE;

  /** The machine cannot branch, so no branch is worth keeping. */
  static final Optimizer OPTIMIZER = new Optimizer(ARITHMETIC, Integer.MAX_VALUE, 0);

  private Preparation() {}

  public static Kernel simplified(Kernel lowered) {
    return OPTIMIZER.simplify(lowered);
  }

  /**
   * Puts what is known of a launch into a simplified kernel, and follows its assumptions. No two
   * memories may be the same array.
   */
  public static Kernel specialised(Kernel simplified, Foreknown known) {
    return bounded(OPTIMIZER.reorder(OPTIMIZER.simplify(known.appliedTo(simplified, ARITHMETIC))));
  }

  static Kernel bounded(Kernel kernel) {
    return new Rewriter(new Bounding(kernel, ARITHMETIC).run(), ARITHMETIC).run();
  }
}
