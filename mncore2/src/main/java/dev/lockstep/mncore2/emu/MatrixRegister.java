package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import java.util.function.UnaryOperator;

/**
 * The matrix registers of one L2B. A plane is 16 rows of 8 words, of which each PE of the MAB
 * writes and keeps two. All precisions share the storage: smaller matrices skip rows.
 */
final class MatrixRegister {
  private final Rows rows;
  private final Cells cells;

  MatrixRegister(Rows rows) {
    this.rows = rows;
    this.cells = new Cells(rows, null);
  }

  void copyFrom(MatrixRegister other, UnaryOperator<Row> take) {
    cells.copyFrom(other.cells, take);
  }

  static int address(Step.Plane plane, Precision precision, int row, int word) {
    int size = precision.matrixSize();
    return (plane.ordinal() * Chip.MATRIX_ROWS + row % size * (Chip.MATRIX_ROWS / size)) * 2 + word;
  }

  /** Returns the first or the second word that each PE has of a matrix row. */
  Row get(Step.Plane plane, Precision precision, int row, int word) {
    return cells.get(address(plane, precision, row, word));
  }

  Row get(int address) {
    return cells.get(address);
  }

  void write(Step.MatrixWrite write, Bus value) {
    int rowsPerCycle = write.twoRows() ? 2 : 1;
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      for (int word = 0; word < 2 * rowsPerCycle; word++) {
        int row = (write.row() & -rowsPerCycle) + cycle * rowsPerCycle + word / 2;
        cells.set(address(write.plane(), write.precision(), row, word % 2), value.get(cycle, word));
      }
    }
  }

  /** Reads columns, each spread over the four PEs as a row is. */
  Bus read(Step.MatrixRead read) {
    Row[] words = Bus.filled(rows.zero());
    int size = read.precision().matrixSize();
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      int first = Bus.index(cycle, 0);
      int column = (read.column() + cycle) % size;
      for (int word = 0; word < 2; word++) {
        if (read.precision() == Precision.DOUBLE) {
          words[first + word] = transposed(read, 0, 2 * column + word);
        } else if (read.precision() != Precision.HALF) {
          words[first + word] = transposed(read, word, column);
        } else {
          // Two neighbouring columns of halves are one column of words.
          int pair = (read.column() / 2 + cycle) % (size / 2);
          Row upper = transposed(read, 2 * word, pair);
          Row lower = transposed(read, 2 * word + 1, pair);
          words[first + word] = Conversions.HIGH_HALVES.apply(rows, upper, lower);
          words[first + 2 + word] = Conversions.LOW_HALVES.apply(rows, upper, lower);
        }
      }
    }
    return new Bus(words);
  }

  /** Gives each PE one of the 8 words of the {@code index}-th of the matrix rows that are its. */
  private Row transposed(Step.MatrixRead read, int index, int wordInRow) {
    int rowsPerPe = read.precision().matrixSize() / Chip.PES_PER_MAB;
    Row[] sources = new Row[Chip.PES_PER_MAB];
    int shape = Shape.PE;
    for (int pe = 0; pe < sources.length; pe++) {
      sources[pe] = get(read.plane(), read.precision(), pe * rowsPerPe + index, wordInRow % 2);
      shape |= sources[pe].shape;
    }
    Row result = rows.make(shape);
    int mabs = result.lanes.length / Chip.PES_PER_MAB;
    for (int pe = 0; pe < sources.length; pe++) {
      System.arraycopy(
          rows.lanes(sources[pe], shape), wordInRow / 2 * mabs, result.lanes, pe * mabs, mabs);
    }
    return result;
  }
}
