package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.AtomicOp;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Space;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Carries out atomic operations. */
final class Atomics {
  private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
  private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
  private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

  private Atomics() {}

  /** Tells whether another thread can reach a place. A work-group runs on one. */
  static boolean isShared(Access place) {
    return place.memory().space() != Space.LOCAL && place.memory().space() != Space.PRIVATE;
  }

  /** Changes an element of an array of ints, the usual case, and returns its old value. */
  static int shared(int[] array, int index, AtomicOp op, int operand, int expected) {
    if (op == AtomicOp.ADD) {
      return (int) ELEMENT.getAndAdd(array, index, operand);
    }
    int old;
    do {
      old = (int) ELEMENT.getVolatile(array, index);
    } while (!ELEMENT.compareAndSet(array, index, old, (int) op.apply(old, operand, expected)));
    return old;
  }

  static int own(int[] array, int index, AtomicOp op, int operand, int expected) {
    int old = array[index];
    array[index] = (int) op.apply(old, operand, expected);
    return old;
  }

  /** Changes the cell at the start of a segment of an array, and returns its old value. */
  static long apply(
      Node.Atomic atomic, Object array, MemorySegment at, long operand, long expected) {
    Cell cell = atomic.place().cell();
    if (!isShared(atomic.place())) {
      return plainly(atomic, at, operand, expected);
    }
    // The JVM aligns an array only for its own elements.
    if (at.maxByteAlignment() < cell.bytes()) {
      synchronized (array) {
        return plainly(atomic, at, operand, expected);
      }
    }
    while (true) {
      long old = cell == Cell.I32 ? (int) INT.getVolatile(at, 0L) : (long) LONG.getVolatile(at, 0L);
      long changed = atomic.op().apply(old, operand, expected);
      if (cell == Cell.I32
          ? INT.compareAndSet(at, 0L, (int) old, (int) changed)
          : LONG.compareAndSet(at, 0L, old, changed)) {
        return old;
      }
    }
  }

  private static long plainly(Node.Atomic atomic, MemorySegment at, long operand, long expected) {
    long old = atomic.place().cell().read(at, 0);
    atomic.place().cell().write(at, 0, atomic.op().apply(old, operand, expected));
    return old;
  }
}
