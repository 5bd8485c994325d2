package dev.lockstep.compiler.schedule;

import java.util.Arrays;

/**
 * Numbers whose changes can be taken back, newest first. A target that keeps its state here needs
 * no code to undo a placement.
 */
public final class Journal {
  private static final int FIRST_SIZE = 256;

  private Table[] tables = new Table[0];

  /** Pairs of a place, with the table in its high half, and what was there. */
  private long[] changes = new long[FIRST_SIZE];

  private int count;

  /** An array of any length, which starts as zeros. */
  public final class Table {
    private final long number;
    private long[] cells = new long[FIRST_SIZE];

    private Table(int number) {
      this.number = (long) number << Integer.SIZE;
    }

    public long get(int index) {
      return index < cells.length ? cells[index] : 0;
    }

    public int getInt(int index) {
      return (int) get(index);
    }

    public void set(int index, long value) {
      if (index >= cells.length) {
        cells = Arrays.copyOf(cells, Math.max(index + 1, 2 * cells.length));
      }
      if (count == changes.length) {
        changes = Arrays.copyOf(changes, 2 * count);
      }
      changes[count++] = number | index;
      changes[count++] = cells[index];
      cells[index] = value;
    }
  }

  public Table newTable() {
    Table table = new Table(tables.length);
    tables = Arrays.copyOf(tables, tables.length + 1);
    tables[tables.length - 1] = table;
    return table;
  }

  /** Returns a point to {@link #rollBack} to. */
  public int mark() {
    return count;
  }

  public void rollBack(int mark) {
    for (; count > mark; count -= 2) {
      long place = changes[count - 2];
      tables[(int) (place >>> Integer.SIZE)].cells[(int) place] = changes[count - 1];
    }
  }
}
