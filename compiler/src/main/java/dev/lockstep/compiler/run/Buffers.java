package dev.lockstep.compiler.run;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.core.Scalar;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Treats Java's arrays of numbers alike. */
public final class Buffers {
  private Buffers() {}

  /** Returns the cell that an array is made of, or null for any other object. */
  public static @Nullable Cell element(@Nullable Object array) {
    if (array instanceof float[] || array instanceof double[]) {
      return array instanceof float[] ? Cell.F32 : Cell.F64;
    }
    if (array instanceof int[] || array instanceof long[]) {
      return array instanceof int[] ? Cell.I32 : Cell.I64;
    }
    return array instanceof short[] ? Cell.I16 : array instanceof byte[] ? Cell.I8 : null;
  }

  /** Returns the cell of the Java array for a kind of number. A half is held in a short. */
  public static Cell element(Scalar scalar) {
    return scalar == Scalar.FLOAT32
        ? Cell.F32
        : scalar == Scalar.FLOAT64 ? Cell.F64 : Cell.integer(scalar.bits() / Byte.SIZE);
  }

  public static Object allocate(Cell element, int length) {
    return switch (element) {
      case I8, U8 -> new byte[length];
      case I16, U16 -> new short[length];
      case I32 -> new int[length];
      case I64 -> new long[length];
      case F32 -> new float[length];
      case F64 -> new double[length];
    };
  }

  public static int length(Object array) {
    return Array.getLength(array);
  }

  /** Returns a view of an array's bytes. */
  public static MemorySegment segment(Object array) {
    return switch (requireNonNull(element(array))) {
      case I16 -> MemorySegment.ofArray((short[]) array);
      case I32 -> MemorySegment.ofArray((int[]) array);
      case I64 -> MemorySegment.ofArray((long[]) array);
      case F32 -> MemorySegment.ofArray((float[]) array);
      case F64 -> MemorySegment.ofArray((double[]) array);
      default -> MemorySegment.ofArray((byte[]) array);
    };
  }
}
