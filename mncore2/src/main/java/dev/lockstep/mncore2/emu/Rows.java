package dev.lockstep.mncore2.emu;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes and recycles the rows of one L2B, for a chip and all its forks.
 *
 * <p>Only lasting places count as holders of a row. Whatever has none when {@link #sweep} runs,
 * after each step, is reused. The garbage collector would do the same job, but would stream every
 * result through cold memory, and stop all threads to do it.
 */
final class Rows {
  private final int leastShape;
  private final @Nullable Row[] free = new Row[Shape.COUNT];
  private final Row zero;
  private final Row ones;
  private @Nullable Row unswept;
  private long fullRowsMade;

  /** Without sharing, every row that reaches a PE is stored for all PEs. */
  Rows(boolean share) {
    leastShape = share ? Shape.UNIFORM : Shape.FULL;
    zero = new Row(leastShape);
    ones = new Row(leastShape);
    Arrays.fill(ones.lanes, -1);
    // Held twice, so that no cell takes them for its own.
    zero.holders = 2;
    ones.holders = 2;
  }

  boolean shares() {
    return leastShape == Shape.UNIFORM;
  }

  /** Returns the levels that every stored row has. */
  int leastShape() {
    return leastShape;
  }

  Row zero() {
    return zero;
  }

  Row ones() {
    return ones;
  }

  /** Measures the dense work done so far. */
  long fullRowsMade() {
    return fullRowsMade;
  }

  /** Returns a row with arbitrary contents. */
  Row make(int shape) {
    Row row = free[shape];
    if (row == null) {
      row = new Row(shape);
    } else {
      free[shape] = row.next;
    }
    fullRowsMade += shape == Shape.FULL ? 1 : 0;
    enqueue(row);
    return row;
  }

  Row constant(int value) {
    Row row = make(leastShape);
    Arrays.fill(row.lanes, value);
    return row;
  }

  /** Returns the lanes of a row as they are in a shape that includes its own. */
  int[] lanes(Row row, int shape) {
    return widen(row, shape).lanes;
  }

  /** Returns an equal row that varies over the given levels too. */
  Row widen(Row row, int levels) {
    return (levels & ~row.shape) == 0 ? row : copy(row, row.shape | levels);
  }

  /** Returns a new row; where {@code shape} lacks a level, it has the first unit's values. */
  Row copy(Row row, int shape) {
    if (row.shape != shape && row.shape != Shape.UNIFORM) {
      return gather(row, Shape.projection(row.shape, shape), shape);
    }
    Row copy = make(shape);
    if (row.shape == shape) {
      System.arraycopy(row.lanes, 0, copy.lanes, 0, row.lanes.length);
    } else {
      Arrays.fill(copy.lanes, row.lanes[0]);
    }
    return copy;
  }

  /** Returns a row whose lane i is lane {@code sources[i]} of another. */
  Row gather(Row row, int[] sources, int shape) {
    Row result = make(shape);
    int[] from = row.lanes;
    int[] to = result.lanes;
    for (int i = 0; i < to.length; i++) {
      to[i] = from[sources[i]];
    }
    return result;
  }

  /** Returns an equal row in the form in which it should be stored. */
  Row settle(Row row) {
    if (!shares()) {
      return widen(row, leastShape);
    }
    int shape = row.shape;
    for (int level = 1; level < Shape.COUNT; level <<= 1) {
      if ((row.shape & level) != 0 && !variesOver(row, level)) {
        shape &= ~level;
      }
    }
    return shape == row.shape ? row : copy(row, shape);
  }

  private static boolean variesOver(Row row, int level) {
    int run = Shape.lanes(row.shape & (level - 1));
    int span = run * Shape.lanes(level);
    for (int start = 0; start < row.lanes.length; start += span) {
      if (!Arrays.equals(
          row.lanes, start, start + span - run, row.lanes, start + run, start + span)) {
        return true;
      }
    }
    return false;
  }

  /** Returns a row of its own that equals one of another L2B. */
  Row copy(Row row) {
    return copy(row, row.shape);
  }

  void hold(Row row) {
    row.holders++;
  }

  void release(Row row) {
    if (--row.holders == 0 && !row.awaitingSweep) {
      enqueue(row);
    }
  }

  private void enqueue(Row row) {
    row.awaitingSweep = true;
    row.next = unswept;
    unswept = row;
  }

  /** Recycles every row that nothing holds. */
  void sweep() {
    for (Row row = unswept; row != null; row = unswept) {
      unswept = row.next;
      row.awaitingSweep = false;
      row.next = null;
      if (row.holders == 0) {
        row.next = free[row.shape];
        free[row.shape] = row;
      }
    }
  }
}
