package dev.lockstep.mncore2.emu;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A memory of the PEs in one L2B: a row for each address that has been written. */
final class Cells {
  private static final int FIRST_CAPACITY = 64;

  private final Rows rows;
  private final @Nullable Noise noise;
  private @Nullable Row[] cells = new Row[FIRST_CAPACITY];

  /** Addresses never written hold {@code noise}, or zero without it. */
  Cells(Rows rows, @Nullable Noise noise) {
    this.rows = rows;
    this.noise = noise;
  }

  Row get(int address) {
    Row row = address < cells.length ? cells[address] : null;
    if (row != null) {
      return row;
    }
    if (noise == null) {
      return rows.zero();
    }
    row = rows.make(Shape.FULL);
    for (int lane = 0; lane < row.lanes.length; lane++) {
      row.lanes[lane] = (int) noise.at(address * row.lanes.length + lane);
    }
    set(address, row);
    return row;
  }

  void set(int address, Row row) {
    if (address >= cells.length) {
      cells = Arrays.copyOf(cells, Integer.highestOneBit(address) * 2);
    }
    rows.hold(row);
    Row old = cells[address];
    if (old != null) {
      rows.release(old);
    }
    cells[address] = row;
  }

  /** Returns the row at an address, varying over the given levels and free to be changed. */
  Row own(int address, int levels) {
    Row row = get(address);
    if (row.holders != 1 || (levels & ~row.shape) != 0) {
      row = rows.copy(row, row.shape | levels);
      set(address, row);
    }
    return row;
  }

  void copyFrom(Cells other, UnaryOperator<Row> take) {
    for (int address = 0; address < other.cells.length; address++) {
      Row row = other.cells[address];
      if (row != null) {
        set(address, take.apply(row));
      }
    }
  }

  void discard() {
    for (Row row : cells) {
      if (row != null) {
        rows.release(row);
      }
    }
    cells = new Row[0];
  }

  long bytes() {
    long lanes = 0;
    for (Row row : cells) {
      lanes += row == null ? 0 : row.lanes.length;
    }
    return lanes * Integer.BYTES;
  }
}
