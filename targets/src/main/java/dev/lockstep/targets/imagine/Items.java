package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Grid;
import java.util.BitSet;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Which work-item each cluster has in each iteration. Clusters take neighbouring work-items, group
 * by group. When they are tiled, an iteration is a square of the grid, and each cluster has a
 * column of it. A cluster that has none left repeats one, so that its loops end as a real one's do.
 */
record Items(Grid grid, int clusters, boolean isTiled) {
  /**
   * One of a cluster's work-items in an iteration.
   *
   * @param copy its row in the tile, or its column if the tile is turned
   */
  record View(int copy, boolean isTurned) {
    static final View PLAIN = new View(0, false);
  }

  /**
   * Work-items, for each cluster of one iteration after another.
   *
   * @param ids the global ids, by dimension, without the grid's offset
   * @param repeats those that only fill a cluster
   */
  record Lanes(int[][] ids, BitSet repeats) {
    int size() {
      return ids[0].length;
    }
  }

  int copies() {
    return isTiled ? clusters : 1;
  }

  long iterations() {
    return isTiled
        ? (long) tiles(0) * tiles(1) * grid.global()[2]
        : Math.ceilDiv(grid.items(), clusters);
  }

  private int tiles(int dimension) {
    return Math.ceilDiv(grid.global()[dimension], clusters);
  }

  Lanes lanes(View view, long first, int count) {
    Lanes lanes = new Lanes(new int[Grid.DIMENSIONS][count * clusters], new BitSet());
    for (int lane = 0; lane < lanes.size(); lane++) {
      long iteration = first + lane / clusters;
      boolean isPast = iteration >= iterations();
      boolean isReal =
          isTiled
              ? inTile(lanes.ids(), lane, isPast ? 0 : iteration, view)
              : inGroup(lanes.ids(), lane, iteration * clusters + lane % clusters);
      lanes.repeats().set(lane, isPast || !isReal);
    }
    return lanes;
  }

  private boolean inTile(int[][] ids, int lane, long tile, View view) {
    int cluster = lane % clusters;
    int x = (int) (tile % tiles(0)) * clusters + (view.isTurned() ? view.copy() : cluster);
    int y =
        (int) (tile / tiles(0) % tiles(1)) * clusters + (view.isTurned() ? cluster : view.copy());
    ids[0][lane] = x % grid.global()[0];
    ids[1][lane] = y % grid.global()[1];
    ids[2][lane] = (int) (tile / tiles(0) / tiles(1));
    return x < grid.global()[0] && y < grid.global()[1];
  }

  private boolean inGroup(int[][] ids, int lane, long number) {
    long items = grid.items();
    long item = number < items ? number : number % clusters % items;
    int member = (int) (item % grid.groupItems());
    long group = item / grid.groupItems();
    for (int d = 0; d < grid.dimensions(); d++) {
      int size = grid.local()[d];
      int groups = grid.global()[d] / size;
      ids[d][lane] = (int) (group % groups) * size + member % size;
      member /= size;
      group /= groups;
    }
    return number < items;
  }

  /** Returns the ids of the work-item in a lane, by their leaves. */
  ToLongFunction<Value> ids(Lanes lanes, int lane) {
    return leaf -> grid.id(leaf, lanes.ids()[leaf.number()][lane]);
  }

  String describe(Lanes lanes, int lane) {
    return grid.describe(
        IntStream.range(0, Grid.DIMENSIONS)
            .map(d -> lanes.ids()[d][lane] + grid.offset()[d])
            .toArray());
  }
}
