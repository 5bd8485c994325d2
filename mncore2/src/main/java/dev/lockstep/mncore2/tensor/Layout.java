package dev.lockstep.mncore2.tensor;

import dev.lockstep.mncore2.isa.Chip;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where the elements of a tensor lie on the chip, in Preferred Networks' notation: {@code ((4:3,
 * 2_W:1, 4_PE:1), (3:1))}.
 *
 * <p>An index along an axis is a mixed-radix number over that axis's factors, the last varying
 * fastest. Each digit times its stride is added to the coordinate that its factor names.
 *
 * @param shape the logical lengths, which may leave slots unused
 * @param copies factors along which every element is repeated
 */
public record Layout(int[] shape, List<List<Factor>> axes, List<Factor> copies) {
  /** What a factor strides over. */
  public enum Coordinate {
    /** Long words from the base address. */
    OFFSET(Integer.MAX_VALUE),
    /** The lane in a long word, 0 being the most significant. */
    W(Long.BYTES),
    PE(Chip.PES_PER_MAB),
    MAB(Chip.MABS_PER_L1B),
    L1B(Chip.L1BS_PER_L2B),
    /** Over the whole chip. */
    L2B(Chip.L2BS);

    static final int COUNT = values().length;

    private final int limit;

    Coordinate(int limit) {
      this.limit = limit;
    }

    int limit() {
      return limit;
    }
  }

  /** A digit of an index: {@code size} positions that lie {@code stride} apart. */
  public record Factor(int size, Coordinate coordinate, int stride) {
    @Override
    public String toString() {
      return size + (coordinate == Coordinate.OFFSET ? "" : "_" + coordinate) + ":" + stride;
    }
  }

  /** Returns the factors of all axes, then those of the copies. */
  public Stream<Factor> factors() {
    return Stream.concat(axes.stream().flatMap(List::stream), copies.stream());
  }

  /** Tells whether a level is named. An input is repeated over those that are not. */
  public boolean uses(Coordinate coordinate) {
    return factors().anyMatch(factor -> factor.coordinate() == coordinate);
  }

  /** Returns the highest value that the factors can give a coordinate. */
  public long highest(Coordinate coordinate) {
    return factors()
        .filter(factor -> factor.coordinate() == coordinate)
        .mapToLong(factor -> (factor.size() - 1L) * factor.stride())
        .sum();
  }

  static int length(List<Factor> factors) {
    long length = 1;
    for (Factor factor : factors) {
      length = Math.min(length * factor.size(), Integer.MAX_VALUE);
    }
    return (int) length;
  }

  /** Returns the coordinates, by ordinal, of one copy of the element at a row-major position. */
  public int[] locate(int position, int copy) {
    int[] coordinates = new int[Coordinate.COUNT];
    add(copies, copy, coordinates);
    for (int axis = shape.length - 1, rest = position; axis >= 0; rest /= shape[axis--]) {
      add(axes.get(axis), rest % shape[axis], coordinates);
    }
    return coordinates;
  }

  /** Adds what an index along some factors gives each coordinate. */
  static void add(List<Factor> factors, int index, int[] coordinates) {
    for (int i = factors.size() - 1, rest = index; i >= 0; rest /= factors.get(i--).size()) {
      Factor factor = factors.get(i);
      coordinates[factor.coordinate().ordinal()] += rest % factor.size() * factor.stride();
    }
  }

  @Override
  public String toString() {
    boolean padded =
        IntStream.range(0, shape.length).anyMatch(axis -> shape[axis] != length(axes.get(axis)));
    String listed =
        ((padded ? Arrays.toString(shape) + "/" : "") + axes).replace('[', '(').replace(']', ')');
    return copies.isEmpty()
        ? listed
        : listed.substring(0, listed.length() - 1) + "; B@" + copies + ")";
  }
}
