package dev.lockstep.targets;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.InputException;

/** A kernel that is built for a device. */
public interface CompiledKernel {
  Kernel.Signature signature();

  /**
   * Runs the kernel, after all earlier launches on its device. Arguments are as {@link
   * Arguments#bind} says, or {@link Buffer}s in the place of arrays. When it returns, plain arrays
   * hold the results.
   *
   * @throws InputException if an argument does not fit, or a work-item fails
   */
  void launch(Grid grid, Object... arguments);

  /** Returns the code that it was built to, as text for people. */
  String listing();

  /** Returns the code for a launch of which something is known, if that changes the code. */
  default String listing(Foreknown launch) {
    return listing();
  }

  /** Checks arguments, with each buffer as its array. */
  default Arguments bind(Object... arguments) {
    Object[] plain = arguments.clone();
    for (int i = 0; i < plain.length; i++) {
      plain[i] = plain[i] instanceof Buffer buffer ? buffer.array() : plain[i];
    }
    return Arguments.bind(signature(), plain);
  }
}
