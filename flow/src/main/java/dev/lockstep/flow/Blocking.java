package dev.lockstep.flow;

import dev.lockstep.compiler.run.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Takes several steps in one pass over memory. A block of cells that fits in a core's cache takes
 * them all before the next block starts. It moves back with each step, so that its neighbours on
 * one side are done, and those on the other not needed yet.
 *
 * <p>For threads, the last axis is cut into slabs, which shrink with each step and so need nothing
 * from each other. The wedges left between them follow, side by side again.
 *
 * @param sizes the cells of a step, along each of two or three axes
 * @param block those that stay in the cache
 * @param lanes how far a block moves along x, which keeps its rows whole vectors
 * @param depth the most steps in a pass
 */
record Blocking(int[] sizes, int[] block, int lanes, int slabs, int depth) {
  private static final int DEPTH = 32;

  /** A thread with fewer cells would mostly wait for the others. */
  private static final int LEAST_CELLS = 2048;

  /**
   * Where slabs stay this many wedges thick, a thread has several, and a slow one can be helped.
   */
  private static final int WEDGES_IN_SLAB = 8;

  /** Launches a part of a step, which is counted from the start of the pass. */
  interface Launcher {
    void launch(int step, Grid part);
  }

  /** The cells along an axis from {@code low + step * lowSlope} to before the like for high. */
  private record Range(int low, int lowSlope, int high, int highSlope) {
    int from(int step) {
      return low + step * lowSlope;
    }

    int to(int step) {
      return high + step * highSlope;
    }
  }

  static Blocking of(
      Layout layout, Precision precision, int lanes, int threads, Hardware hardware) {
    Box box = layout.launched();
    int[] sizes = IntStream.range(0, layout.lattice().dimensions()).map(box::along).toArray();
    int pieces = Math.max(1, box.width() * precision.bytes() / hardware.rowBytes());
    int width = Math.ceilDiv(box.width() / lanes, pieces) * lanes;
    int rows =
        Math.max(
            1, hardware.blockBytes() / (layout.lattice().velocities() * precision.bytes() * width));
    int side = (int) Math.ceil(Math.sqrt(rows));
    int[] block = sizes.length == 2 ? new int[] {width, rows} : new int[] {width, side, side};
    int layers = sizes[sizes.length - 1];
    int busy = Math.clamp(Math.min(box.cells() / LEAST_CELLS, layers / 4), 1, threads);
    if (busy == 1) {
      return new Blocking(sizes, block, lanes, 1, DEPTH);
    }
    int each = Math.max(1, layers / (busy * WEDGES_IN_SLAB * 2 * DEPTH));
    return new Blocking(sizes, block, lanes, busy * each, Math.min(DEPTH, layers / busy / 2));
  }

  /**
   * Returns one for the time until the kernel is compiled: a step a pass, and a core left to the
   * compiler.
   */
  Blocking gentle(int threads) {
    return new Blocking(sizes, block, lanes, Math.clamp(threads - 1, 1, slabs), 1);
  }

  private int seam(int number) {
    return (int) ((long) sizes[sizes.length - 1] * number / slabs);
  }

  /** Returns the jobs that a pass starts with. They touch different memory. */
  List<Runnable> slabs(int steps, Launcher launcher) {
    List<Runnable> jobs = new ArrayList<>();
    for (int i = 0; i < slabs; i++) {
      Range slab = new Range(seam(i), i == 0 ? 0 : 1, seam(i + 1), i == slabs - 1 ? 0 : -1);
      jobs.add(() -> cut(whole(slab), sizes.length - 1, steps, launcher));
    }
    return jobs;
  }

  /** Returns the jobs that end it, which do too. */
  List<Runnable> wedges(int steps, Launcher launcher) {
    List<Runnable> jobs = new ArrayList<>();
    for (int i = 1; i < slabs; i++) {
      Range wedge = new Range(seam(i), -1, seam(i), 1);
      jobs.add(() -> cut(whole(wedge), sizes.length - 1, steps, launcher));
    }
    return jobs;
  }

  /** Returns for each axis two ranges: what is to be done, and the block, which is not cut yet. */
  private Range[] whole(Range layers) {
    Range[] ranges = new Range[2 * sizes.length];
    Arrays.setAll(
        ranges, i -> i / 2 == sizes.length - 1 ? layers : new Range(0, 0, sizes[i / 2], 0));
    return ranges;
  }

  /** Goes through the blocks along an axis and those before it. */
  private void cut(Range[] ranges, int axis, int steps, Launcher launcher) {
    if (axis < 0) {
      for (int step = 0; step < steps; step++) {
        launch(ranges, step, launcher);
      }
      return;
    }
    Range all = ranges[2 * axis];
    int last = steps - 1;
    if (Math.max(all.to(0) - all.from(0), all.to(last) - all.from(last)) <= block[axis]) {
      cut(ranges, axis - 1, steps, launcher);
      return;
    }
    int drift = axis == 0 ? lanes : 1;
    for (int low = all.low(); low < all.to(last) + drift * last; low += block[axis]) {
      ranges[2 * axis + 1] = new Range(low, -drift, low + block[axis], -drift);
      cut(ranges, axis - 1, steps, launcher);
    }
  }

  private void launch(Range[] ranges, int step, Launcher launcher) {
    int[] first = new int[Grid.DIMENSIONS];
    int[] count = {1, 1, 1};
    for (int axis = 0; axis < sizes.length; axis++) {
      first[axis] = Math.max(ranges[2 * axis].from(step), ranges[2 * axis + 1].from(step));
      count[axis] =
          Math.min(ranges[2 * axis].to(step), ranges[2 * axis + 1].to(step)) - first[axis];
      if (count[axis] <= 0) {
        return;
      }
    }
    launcher.launch(step, new Grid(sizes.length, count, new int[Grid.DIMENSIONS], first));
  }
}
