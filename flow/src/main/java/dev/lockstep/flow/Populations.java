package dev.lockstep.flow;

import dev.lockstep.compiler.run.Buffers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The arrays of a flow, as the host sees them. Cells are given by their index in the layout. */
final class Populations {
  final Layout layout;
  final Object[] arrays;
  long steps;

  /** By pair, so that reading a whole field does no more than read. */
  private final Object[] homes;

  private final int[] starts;
  private final int[] neighbours;

  Populations(Layout layout, Precision precision) {
    this.layout = layout;
    arrays = new Object[layout.arrayCount()];
    Arrays.setAll(
        arrays, i -> Buffers.allocate(Buffers.element(precision.scalar()), layout.length(i)));
    int pairs = layout.lattice().pairCount();
    homes = IntStream.range(0, pairs).mapToObj(pair -> arrays[layout.arrayOf(pair)]).toArray();
    starts = IntStream.range(0, pairs).map(layout::start).toArray();
    neighbours = IntStream.range(0, pairs).map(layout::neighbour).toArray();
  }

  private static double get(Object array, int index) {
    return array instanceof float[] singles ? singles[index] : ((double[]) array)[index];
  }

  private static void put(Object array, int index, double value) {
    if (array instanceof float[] singles) {
      singles[index] = (float) value;
    } else {
      ((double[]) array)[index] = value;
    }
  }

  private int slot(int pair, boolean forth, int cell) {
    return starts[pair]
        + cell
        + (forth ? layout.own(steps) : layout.own(steps + 1) + neighbours[pair]);
  }

  double still(int cell) {
    return get(arrays[0], cell);
  }

  /** Returns what comes into a cell with a pair's first velocity, or with the opposite one. */
  double incoming(int pair, boolean forth, int cell) {
    return get(homes[pair], slot(pair, forth, cell));
  }

  /** Returns a cell's density less 1. */
  double excess(int cell) {
    double sum = still(cell);
    for (int pair = 0; pair < homes.length; pair++) {
      sum += incoming(pair, true, cell) + incoming(pair, false, cell);
    }
    return sum;
  }

  Vector velocity(int cell) {
    double x = 0;
    double y = 0;
    double z = 0;
    for (int pair = 0; pair < homes.length; pair++) {
      Lattice.Pair link = layout.lattice().pair(pair);
      double flux = incoming(pair, true, cell) - incoming(pair, false, cell);
      x += link.x() * flux;
      y += link.y() * flux;
      z += link.z() * flux;
    }
    return new Vector(x, y, z);
  }

  /** Puts a cell in equilibrium at a velocity. */
  void settle(int cell, Vector velocity) {
    double base = -1.5 * velocity.dot(velocity);
    put(arrays[0], cell, layout.lattice().restWeight() * base);
    for (int pair = 0; pair < homes.length; pair++) {
      Lattice.Pair link = layout.lattice().pair(pair);
      double along = link.vector().dot(velocity);
      double even = base + 4.5 * along * along;
      put(homes[pair], slot(pair, true, cell), link.weight() * (even + 3 * along));
      put(homes[pair], slot(pair, false, cell), link.weight() * (even - 3 * along));
    }
  }

  /** Returns the sheets, in an order that depends only on the lattice. */
  List<MemorySegment> sheets(int bytes) {
    List<MemorySegment> sheets = new ArrayList<>(List.of(Buffers.segment(arrays[0])));
    for (int pair = 0; pair < homes.length; pair++) {
      for (int half = 0; half < 2; half++) {
        sheets.add(
            Buffers.segment(homes[pair])
                .asSlice((starts[pair] + (long) half * layout.sheet()) * bytes));
      }
    }
    return sheets;
  }
}
