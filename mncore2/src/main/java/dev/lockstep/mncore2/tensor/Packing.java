package dev.lockstep.mncore2.tensor;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Tensor;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;

/** Converts between an array's numbers and the long words of a {@link Placement}. */
public final class Packing {
  private final Placement placement;
  private final Tensor array;

  /**
   * Takes an array, whose floats will be rounded to nearest.
   *
   * @throws InputException if it has another shape
   */
  public Packing(Placement placement, Tensor array) {
    this.placement = placement;
    int[] shape = placement.layout().shape();
    if (!Arrays.equals(squeezed(array.shape()), squeezed(shape))
        && !isTableOf(array.shape(), shape)) {
      throw placement.error(
          "the layout has shape "
              + Tensor.describe(shape)
              + ", and the array "
              + Tensor.describe(array.shape()));
    }
    this.array = array;
  }

  private static int[] squeezed(int[] shape) {
    return Arrays.stream(shape).filter(length -> length != 1).toArray();
  }

  /**
   * A CSV file has two axes, so it holds a tensor with more as one row for each run of the last.
   */
  private boolean isTableOf(int[] table, int[] shape) {
    return table.length == 2
        && table[1] == shape[shape.length - 1]
        && table[0] * table[1] == Tensor.size(shape, placement.span());
  }

  private long encode(int position) {
    ElementType type = placement.type();
    Scalar scalar = array.scalar();
    long element = array.elements()[position];
    double value = scalar.toDouble(element);
    if (type.kind() == ElementType.Kind.FLOAT && !Double.isNaN(value)) {
      long bits = type.encodeFloat(value);
      double stored = Double.longBitsToDouble(type.decode(bits << -type.bits(), 0));
      // A byte format has no infinity near its largest number to round to.
      if (stored == value
          || (Double.isFinite(stored) && Math.abs(value) < 1.125 * Math.abs(stored) + 1)) {
        return bits;
      }
    } else if (!type.scalar().isFloat()) {
      OptionalLong whole = type.scalar().convert(scalar, element);
      if (whole.isPresent()) {
        return whole.getAsLong() & (-1L >>> -type.bits());
      }
    }
    throw placement.error(
        "the array's element "
            + array.index(position)
            + " is "
            + scalar.show(element)
            + ", which type "
            + type.spelling()
            + " cannot hold");
  }

  /**
   * Returns a slot's long word. Lanes without an element are 0.
   *
   * @throws InputException at a number that the placement's type cannot hold
   */
  public long longWord(Placement.Slot slot) {
    long word = 0;
    for (int lane = 0; lane < slot.positions().length; lane++) {
      int position = slot.positions()[lane];
      word |=
          position == Placement.EMPTY
              ? 0
              : encode(position) << (-(lane + 1) * placement.type().bits());
    }
    return word;
  }

  /** Collects a tensor from the long words of its first copy. */
  public static Tensor unpack(Placement placement, ToLongFunction<Placement.Slot> longWords) {
    int[] shape = placement.layout().shape();
    long[] elements = new long[Tensor.size(shape, placement.span())];
    for (Placement.Slot slot : placement.slots(false)) {
      long word = longWords.applyAsLong(slot);
      for (int lane = 0; lane < slot.positions().length; lane++) {
        if (slot.positions()[lane] != Placement.EMPTY) {
          elements[slot.positions()[lane]] = placement.type().decode(word, lane);
        }
      }
    }
    return new Tensor(placement.type().scalar(), shape, elements);
  }
}
