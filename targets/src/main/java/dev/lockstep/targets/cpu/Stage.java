package dev.lockstep.targets.cpu;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Faults;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Generated code for a stage, and what it calls for the rare and the awkward. A {@code site} is the
 * number of a node, and {@code x} and {@code y} are a work-item's place in its tile.
 */
abstract class Stage {
  static final int[] LANE_NUMBERS = IntStream.range(0, Tile.MOST_LANES).toArray();

  static final int DONE = -1;
  static final int COLUMN_BITS = 16;

  int lanes;
  List<Node> sites = List.of();

  /** The stage for all cases, if this one makes a {@link Guess}. */
  @Nullable Stage general;

  /**
   * Runs some rows of one plane of a tile, from column {@code from} to before {@code to}.
   *
   * @return {@link #DONE}, or where it stopped at a wrong guess: the column, and the row above it
   */
  abstract int run(Tile tile, int from, int to);

  private Access place(int site) {
    return requireNonNull(sites.get(site).place());
  }

  private static Object array(Tile tile, Access place) {
    return requireNonNull(tile.arrays[place.memory().id()]);
  }

  /** Returns the cell at an index, or reports that there is none. */
  private MemorySegment locate(Tile tile, int site, int x, int y, int index) {
    Access place = place(site);
    MemorySegment all = Buffers.segment(array(tile, place));
    long offset = (long) index * place.unit();
    if (offset < 0 || offset > all.byteSize() - place.cell().bytes()) {
      throw Faults.outOfBounds(place, place.memory(), offset, all.byteSize(), tile.describe(x, y));
    }
    return all.asSlice(offset);
  }

  /**
   * Reports the first that is out of bounds of {@code count} neighbouring work-items, each with the
   * next {@code fields} cells.
   */
  final RuntimeException outOfBounds(
      Tile tile, int site, int x, int y, int index, int fields, int count) {
    for (int cell = 0; cell < fields * count; cell++) {
      locate(tile, site, x + cell / fields, y, index + cell);
    }
    return new IllegalStateException("no lane is out of bounds");
  }

  /** Reports the first lane whose index is out of bounds. */
  final RuntimeException strayLane(Tile tile, int site, int x, int y, int[] indices, long active) {
    for (long rest = active; rest != 0; rest &= rest - 1) {
      int lane = Long.numberOfTrailingZeros(rest);
      locate(tile, site, x + lane, y, indices[lane]);
    }
    return new IllegalStateException("no lane is out of bounds");
  }

  final RuntimeException failed(Tile tile, int site, int x, int y) {
    Node.Check check = (Node.Check) sites.get(site);
    return Faults.at(check.span(), check.message(), tile.describe(x, y));
  }

  /**
   * Copies the active lanes of a vector that reaches past an end of its array, from there or to
   * there.
   */
  final void edge(
      Tile tile, int site, int x, int y, int index, int fields, long active, Object lanesArray) {
    Object array = array(tile, place(site));
    boolean loads = sites.get(site) instanceof Node.Load;
    for (long rest = active; rest != 0; ) {
      int lane = Long.numberOfTrailingZeros(rest);
      int run = Long.numberOfTrailingZeros(~(rest >>> lane));
      int start = lane * fields;
      if (index + start < 0 || index + start > Buffers.length(array) - run * fields) {
        throw outOfBounds(tile, site, x + lane, y, index + start, fields, run);
      }
      System.arraycopy(
          loads ? array : lanesArray,
          start + (loads ? index : 0),
          loads ? lanesArray : array,
          start + (loads ? 0 : index),
          run * fields);
      rest &= -1L << (lane + run);
    }
  }

  final long atomic(Tile tile, int site, int x, int y, int index, long operand, long expected) {
    Node.Atomic atomic = (Node.Atomic) sites.get(site);
    return Atomics.apply(
        atomic, array(tile, atomic.place()), locate(tile, site, x, y, index), operand, expected);
  }

  final void print(Tile tile, int site, int x, int y, long[] numbers) {
    tile.launch().printed.accept(((Node.Print) sites.get(site)).format().format(numbers));
  }
}
