package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;

/**
 * Runs the passes for a target.
 *
 * @param branchBudget the most {@link Op#cost} that is spent to avoid a branch
 * @param loopBudget the most nodes that a loop is unrolled to, unasked
 */
public record Optimizer(Arithmetic arithmetic, int branchBudget, int loopBudget) {
  private static final int MOST_ROUNDS = 4;

  /**
   * Simplifies a kernel in the ways that hold for any arguments. Afterwards every access names its
   * memory.
   */
  public Kernel simplify(Kernel lowered) {
    Kernel kernel = Promotion.run(DeadCode.remove(lowered), arithmetic);
    kernel = new Pointers(kernel, arithmetic).run();
    for (int round = 0; round < MOST_ROUNDS; round++) {
      kernel = new IfConversion(Promotion.run(kernel, arithmetic), arithmetic, branchBudget).run();
      Unrolling unrolling = new Unrolling(kernel, arithmetic, loopBudget);
      kernel = unrolling.run();
      if (!unrolling.changed()) {
        break;
      }
    }
    return kernel;
  }

  /**
   * Moves and removes accesses in a simplified kernel. Arguments that are the same buffer must have
   * been given one memory.
   */
  public Kernel reorder(Kernel simplified) {
    Kernel kernel = new Reuse(simplified, arithmetic).run();
    kernel = Promotion.run(new LoopMemory(kernel, arithmetic).run(), arithmetic);
    return new IfConversion(new Reuse(kernel, arithmetic).run(), arithmetic, branchBudget).run();
  }

  /** Gives every access a 32-bit index, and does what arithmetic it can in 32 bits. */
  public Kernel narrow(Kernel simplified) {
    Kernel kernel = new Narrowing(new Indexing(simplified, arithmetic).run(), arithmetic).run();
    return new Rewriter(kernel, arithmetic).run();
  }
}
