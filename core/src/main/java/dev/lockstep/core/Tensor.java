package dev.lockstep.core;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An array of numbers with any number of axes.
 *
 * @param elements in row-major order, as {@link Scalar} holds them
 */
public record Tensor(Scalar scalar, int[] shape, long[] elements) {
  public static final int MAX_ELEMENTS = 1 << 24;
  public static final int MAX_RANK = 16;

  public Tensor {
    if (elements.length != size(shape, Span.ofFile("<tensor>"))) {
      throw new IllegalArgumentException(
          elements.length + " elements do not have shape " + describe(shape));
    }
  }

  /** Makes a tensor of doubles; without a shape it has one axis. */
  public static Tensor of(double[] values, int... shape) {
    long[] bits = Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
    return new Tensor(Scalar.FLOAT64, shape.length == 0 ? new int[] {bits.length} : shape, bits);
  }

  /** Makes a tensor of signed integers; without a shape it has one axis. */
  public static Tensor of(long[] values, int... shape) {
    return new Tensor(
        Scalar.INT64, shape.length == 0 ? new int[] {values.length} : shape, values.clone());
  }

  /**
   * Returns the number of elements that a shape has.
   *
   * @throws InputException at {@code origin} if there are too many
   */
  public static int size(int[] shape, Span origin) {
    return size(shape, MAX_ELEMENTS, origin);
  }

  /** Returns the number of elements that a shape has, which is at most {@code most}. */
  public static int size(int[] shape, int most, Span origin) {
    long size = 1;
    for (int length : shape) {
      size = Math.min(size * length, Integer.MAX_VALUE);
    }
    if (size > most || shape.length > MAX_RANK) {
      throw tooLarge(most, origin);
    }
    return (int) size;
  }

  static InputException tooLarge(int most, Span origin) {
    return new InputException(
        Diagnostic.error(
            origin,
            "limit",
            "a tensor has at most " + most + " elements and " + MAX_RANK + " axes"));
  }

  /** Writes a shape as {@code 32 x 3}. */
  public static String describe(int[] shape) {
    return shape.length == 0
        ? "1"
        : Arrays.stream(shape).mapToObj(Integer::toString).collect(Collectors.joining(" x "));
  }

  /** Returns the index along each axis of a place in {@link #elements}. */
  public List<Integer> index(int position) {
    Integer[] index = new Integer[shape.length];
    for (int axis = shape.length - 1, rest = position; axis >= 0; rest /= shape[axis--]) {
      index[axis] = rest % shape[axis];
    }
    return List.of(index);
  }

  public double[] toDoubles() {
    return Arrays.stream(elements).mapToDouble(scalar::toDouble).toArray();
  }
}
