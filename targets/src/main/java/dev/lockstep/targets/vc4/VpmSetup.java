package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.vc4.isa.Chip;

/**
 * The words that set up the VPM and its DMA engines, from tables 32 to 37 of Broadcom's guide. A
 * vector lies in a column of 16 rows, and the 64 columns are numbered through the four blocks.
 */
final class VpmSetup {
  /** Writes vectors of words, from the column that is added to this on. */
  static final int WRITE = (1 << 12) | (2 << 8);

  /** A DMA load, to which a column's {@link #loadPlace} is added. */
  private static final int LOAD = (1 << 31) | (1 << 12);

  /** Loads 16 neighbouring words down a column. */
  static final int LOAD_COLUMN = LOAD | (1 << 16) | (1 << 11);

  static final int LOAD_ONE_ROW = 1 << 16;
  static final int LOAD_NEXT_ROW = 1 << 4;

  /** Adding the bytes from one row to the next gives the second setup of a load. */
  static final int LOAD_PITCH = 9 << 28;

  static final int PITCH_LIMIT = 1 << 14;

  /** A DMA store of columns, to which a column's {@link #storePlace} is added. */
  static final int STORE = 2 << 30;

  static final int STORE_ROWS = STORE | (1 << 14);
  static final int STORE_COUNT = 1 << 23;
  static final int STORE_LENGTH = 1 << 16;
  static final int STORE_COLUMN = STORE + STORE_COUNT + Chip.LANES * STORE_LENGTH;
  static final int STORE_NEXT_ROW = 1 << 7;
  static final int STORE_NEXT_COLUMN = 1 << 3;

  /** Adding the bytes between rows gives the second setup of a store. */
  static final int STORE_GAP = 3 << 30;

  static final int GAP_LIMIT = 1 << 16;

  private VpmSetup() {}

  /** Returns the setup that reads from 1 to 16 columns, from the one that is added to it on. */
  static int read(int columns) {
    return WRITE | ((columns % Chip.LANES) << 20);
  }

  /** Returns the setup that loads 16 rows of 1 to 16 words, or with {@link #LOAD_ONE_ROW} one. */
  static int loadRows(int words) {
    return LOAD | ((words % Chip.LANES) << 20);
  }

  static Value loadPlace(Builder out, Value column) {
    return place(out, column, LOAD_NEXT_ROW, 1);
  }

  static Value storePlace(Builder out, Value column) {
    return place(out, column, STORE_NEXT_ROW, STORE_NEXT_COLUMN);
  }

  private static Value place(Builder out, Value column, int nextRow, int nextColumn) {
    return out.apply(
        Op.ADD,
        out.apply(Op.MUL, out.apply(Op.AND, column, -Chip.LANES), nextRow),
        out.apply(Op.MUL, out.apply(Op.AND, column, Chip.LANES - 1), nextColumn));
  }

  /** Returns a store's code for the width of its elements. */
  static int width(int bytes) {
    return bytes == Integer.BYTES ? 0 : Integer.BYTES / bytes;
  }

  /** Returns the setup that writes a vector of elements with no room between them. */
  static Value packedWrite(Builder out, Value column, int bytes) {
    int size = Integer.numberOfTrailingZeros(bytes);
    return out.apply(Op.ADD, out.apply(Op.SHL, column, 2 - size), (1 << 12) | (size << 8));
  }
}
