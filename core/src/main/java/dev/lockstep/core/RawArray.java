package dev.lockstep.core;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.OptionalLong;

/**
 * An array as a machine's memory holds it: little-endian, in row-major order. It is smaller than a
 * {@link Tensor}, and can be complex.
 *
 * @param isComplex whether each element is two scalars, the real part first
 */
public record RawArray(Scalar scalar, boolean isComplex, int[] shape, ByteBuffer data) {
  private static final int CHUNK_BYTES = 1 << 14;

  public RawArray {
    data = data.slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  public static RawArray of(Tensor tensor) {
    Scalar scalar = tensor.scalar();
    ByteBuffer data =
        ByteBuffer.allocate(tensor.elements().length * scalar.bytes())
            .order(ByteOrder.LITTLE_ENDIAN);
    for (long element : tensor.elements()) {
      put(data, scalar, element);
    }
    return new RawArray(scalar, false, tensor.shape(), data.flip());
  }

  /** Adds a number, as {@link Scalar} holds it, to a buffer. */
  public static void put(ByteBuffer data, Scalar scalar, long element) {
    switch (scalar) {
      case INT8, UINT8 -> data.put((byte) element);
      case INT16, UINT16 -> data.putShort((short) element);
      case INT32, UINT32 -> data.putInt((int) element);
      case FLOAT16 -> data.putShort(half(scalar.toDouble(element)));
      case FLOAT32 -> data.putFloat((float) scalar.toDouble(element));
      case INT64, UINT64, FLOAT64 -> data.putLong(element);
    }
  }

  /** Rounds once. The step to a float rounds to odd, so that it cannot make a tie. */
  private static short half(double value) {
    float near = (float) value;
    if (near != value && (Float.floatToRawIntBits(near) & 1) == 0) {
      near = Math.nextAfter(near, value);
    }
    return Float.floatToFloat16(near);
  }

  public MemorySegment segment() {
    return MemorySegment.ofBuffer(data.duplicate().clear());
  }

  /**
   * Copies the numbers as another kind, which must hold them all as {@link Scalar#convert} says.
   *
   * @return the place among all scalars of the first that does not fit, or -1
   */
  public int copyTo(Scalar kind, MemorySegment target) {
    if (kind == scalar) {
      target.copyFrom(segment());
      return -1;
    }
    ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    int count = data.capacity() / scalar.bytes();
    long copied = 0;
    for (int i = 0; i < count; i++) {
      OptionalLong converted = kind.convert(scalar, get(i));
      if (converted.isEmpty()) {
        return i;
      }
      put(chunk, kind, converted.getAsLong());
      if (!chunk.hasRemaining() || i == count - 1) {
        target.asSlice(copied).copyFrom(MemorySegment.ofBuffer(chunk.flip()));
        copied += chunk.limit();
        chunk.clear();
      }
    }
    return -1;
  }

  /** Returns the number of elements. */
  public int size() {
    return data.capacity() / scalar.bytes() / (isComplex ? 2 : 1);
  }

  /** Returns the scalar at a place among all scalars, as {@link Scalar} holds it. */
  public long get(int index) {
    int at = index * scalar.bytes();
    return switch (scalar) {
      case INT8 -> data.get(at);
      case INT16 -> data.getShort(at);
      case INT32 -> data.getInt(at);
      case UINT8 -> Byte.toUnsignedLong(data.get(at));
      case UINT16 -> Short.toUnsignedLong(data.getShort(at));
      case UINT32 -> Integer.toUnsignedLong(data.getInt(at));
      case FLOAT16 -> Double.doubleToRawLongBits(Float.float16ToFloat(data.getShort(at)));
      case FLOAT32 -> Double.doubleToRawLongBits(data.getFloat(at));
      case INT64, UINT64, FLOAT64 -> data.getLong(at);
    };
  }

  /** Returns the real part of an element. */
  public double real(int index) {
    return scalar.toDouble(get(isComplex ? 2 * index : index));
  }

  public double imaginary(int index) {
    return isComplex ? scalar.toDouble(get(2 * index + 1)) : 0;
  }

  /**
   * Returns the same numbers as a tensor.
   *
   * @throws InputException at {@code origin} if they are complex
   */
  public Tensor toTensor(Span origin) {
    if (isComplex) {
      throw new InputException(
          Diagnostic.error(origin, "npy", "its numbers are complex, and real ones are needed"));
    }
    long[] elements = new long[Tensor.size(shape, origin)];
    Arrays.setAll(elements, this::get);
    return new Tensor(scalar, shape, elements);
  }
}
