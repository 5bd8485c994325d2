package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.DotProduct;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import org.jspecify.annotations.Nullable;

/** The MAU's product of a matrix of block floats with one vector of them a cycle. */
final class MatrixProduct {
  /**
   * The rows of one step, all of one shape that varies over the PE.
   *
   * @param matrix two words for each matrix row
   * @param vector indexed like a bus, as are the rest
   * @param result one a word, or a double in two
   */
  record Operands(int[][] matrix, int[][] vector, int[][] addend, int[][] result) {}

  /** The exact product. */
  interface Loop {
    /**
     * Computes the matrix rows from {@code firstRow} to before {@code endRow}; others only add.
     *
     * @param malformed set to all ones for a result whose blocks are not block floats
     * @return whether there is no such result
     */
    boolean multiply(Operands operands, int[][] malformed, int firstRow, int endRow);
  }

  record Spec(DotProduct product, FloatFormat result, int size) {}

  private static final String MALFORMED =
      "a matrix product of values that are not block floats is used; convert them with `bfn` first";
  private static final LazyTable<Hot<Loop>> LOOPS = new LazyTable<>(2 * Precision.ALL.size());

  private final Rows rows;
  private final MatrixRegister register;
  private @Nullable HostMatrix host;

  MatrixProduct(Rows rows, MatrixRegister register) {
    this.rows = rows;
    this.register = register;
  }

  Bus fma(Step.Mau mau, Step.Plane plane, Bus vector, @Nullable Bus c) {
    Precision precision = mau.precision();
    int size = precision.matrixSize();
    Bus addend = c == null ? new Bus(Bus.filled(rows.zero())) : c;
    Row[] matrix = new Row[2 * size];
    int shape = Shape.PE | vector.shape() | addend.shape();
    for (int i = 0; i < matrix.length; i++) {
      matrix[i] = register.get(plane, precision, i / 2, i % 2);
      shape |= matrix[i].shape;
    }
    int words = Math.max(2, MauUnit.results(mau));
    Row[] result = Bus.filled(rows.zero());
    for (int i = 0; i < Bus.SIZE; i++) {
      result[i] = i % Chip.BUS_WORDS < words ? rows.make(shape) : result[i];
    }
    Operands operands =
        new Operands(
            lanes(matrix, Chip.BUS_WORDS, shape),
            lanes(vector.words, 2, shape),
            lanes(addend.words, words, shape),
            lanes(result, words, shape));
    Hot<Loop> hot = loop(mau);
    if (shape == Shape.FULL
        && precision != Precision.DOUBLE
        && hot.isHot()
        && host().multiply(spec(mau), operands)) {
      return new Bus(result);
    }
    Row[] malformed = new Row[Bus.SIZE];
    for (int i = 0; i < Bus.SIZE; i++) {
      malformed[i] = i % Chip.BUS_WORDS < words ? rows.copy(rows.zero(), shape) : rows.zero();
    }
    int firstRow = MauUnit.multiplies(mau, 0) ? 0 : size / 2;
    int endRow = MauUnit.multiplies(mau, Chip.PES_PER_MAB - 1) ? size : size / 2;
    boolean wellFormed =
        hot.loops(Shape.lanes(shape) * size * Chip.CYCLES)
            .multiply(operands, lanes(malformed, words, shape), firstRow, endRow);
    return new Bus(result, wellFormed ? null : new Bus.Undefined(MALFORMED, malformed));
  }

  private HostMatrix host() {
    if (host == null) {
      host = new HostMatrix();
    }
    return host;
  }

  /** Widens the first {@code used} rows of every four. */
  private int[][] lanes(Row[] source, int used, int shape) {
    int[][] lanes = new int[source.length][];
    for (int i = 0; i < source.length; i++) {
      lanes[i] = i % Chip.BUS_WORDS < used ? rows.lanes(source[i], shape) : source[i].lanes;
    }
    return lanes;
  }

  private static Hot<Loop> loop(Step.Mau mau) {
    int index = mau.precision().ordinal() * 2 + (mau.narrow() ? 1 : 0);
    Hot<Loop> hot = LOOPS.get(index);
    if (hot != null) {
      return hot;
    }
    return LOOPS.put(index, new Hot<>(Loop.class, new MatrixLoop(spec(mau)), spec(mau)));
  }

  private static Spec spec(Step.Mau mau) {
    return new Spec(
        DotProduct.of(mau.precision()), MauUnit.resultFormat(mau), mau.precision().matrixSize());
  }
}
