package dev.lockstep.vc4.emu;

import dev.lockstep.vc4.arith.Operation;
import java.io.IOException;
import java.io.InputStream;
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
  private static final byte[] TEMPLATE = template();

  static Loops of(Operation operation) {
    return BY_NAME.computeIfAbsent(operation.name(), _ -> define(Loops.class, TEMPLATE, operation));
  }

  abstract void all(int[] to, int[] x, int[] y);

  /** Does the same as {@link #all}, but is short enough to be inlined. */
  abstract void allInline(int[] to, int[] x, int[] y);

  /** Leaves the lanes outside a mask as they are. */
  abstract void some(int[] to, int[] x, int[] y, int mask);

  /** Returns the mask of the lanes that set the C flag. */
  abstract int carries(int[] x, int[] y);

  /** Defines a hidden class with its class data, and makes an instance. */
  static <T> T define(Class<T> type, byte[] code, Object data) {
    try {
      Class<?> hidden =
          MethodHandles.lookup().defineHiddenClassWithClassData(code, data, true).lookupClass();
      return type.cast(hidden.getDeclaredConstructor().newInstance());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot define a " + type.getSimpleName(), e);
    }
  }

  private static byte[] template() {
    try (InputStream code = Loops.class.getResourceAsStream("LoopTemplate.class")) {
      return code.readAllBytes();
    } catch (IOException e) {
      throw new LinkageError("cannot read the loops' class", e);
    }
  }
}
