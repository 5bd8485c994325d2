package dev.lockstep.vc4.emu;

import dev.lockstep.core.HiddenClasses;
import dev.lockstep.core.Resources;
import dev.lockstep.vc4.arith.Operation;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Applies one operation to the lanes of vectors.
 *
 * <p>Each operation gets its own copy of the class {@link LoopTemplate}. There its lane method is a
 * constant, which the JIT compiler inlines, once for all the instructions that use it.
 */
abstract class Loops {
  private static final Map<String, Loops> BY_NAME = new ConcurrentHashMap<>();
  private static final byte[] TEMPLATE = Resources.bytes(Loops.class, "LoopTemplate.class");

  static Loops of(Operation operation) {
    return BY_NAME.computeIfAbsent(
        operation.name(),
        _ -> (Loops) HiddenClasses.instantiate(MethodHandles.lookup(), TEMPLATE, operation));
  }

  abstract void all(int[] to, int[] x, int[] y);

  /** Does the same as {@link #all}, but is short enough to be inlined. */
  abstract void allInline(int[] to, int[] x, int[] y);

  /** Leaves the lanes outside a mask as they are. */
  abstract void some(int[] to, int[] x, int[] y, int mask);

  /** Returns the mask of the lanes that set the C flag. */
  abstract int carries(int[] x, int[] y);
}
