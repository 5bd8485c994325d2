package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Threads;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One launch: its tiles, and the threads' shares of them. A thread takes its own share first, so
 * that in a series of launches it meets the data that its cache holds, and then helps the others.
 */
final class Launch {
  /** Work that is shorter is not worth waking a thread for. */
  private static final double WORTH_SHARING_NANOS = 6_000;

  /** The time between two looks at the clock and at the other threads. */
  private static final double BATCH_NANOS = 40_000;

  /** A tile takes long enough to hide the cost of starting it, where that leaves a say. */
  private static final double TILE_NANOS = 3_000;

  private static final int LEAST_TILE = 32;
  private static final int LARGEST_TILE = 8192;

  /** Counters lie this many longs apart, each in a cache line of its own. */
  private static final int SPACING = 16;

  final Grid grid;
  final Arguments arguments;
  final Consumer<String> printed;

  /** By axis: the size of a tile, and how many there are. */
  final int[] extents = new int[Grid.DIMENSIONS];

  final int[] counts = new int[Grid.DIMENSIONS];

  private final Variant variant;
  private final long tiles;
  private final int firstThread;
  private final int threads;
  private final AtomicLongArray taken;
  private volatile long failedTile = Long.MAX_VALUE;
  private @Nullable Throwable failure;

  Launch(
      Variant variant, Grid grid, Arguments arguments, Consumer<String> printed, int mostThreads) {
    this.variant = variant;
    this.grid = grid;
    this.arguments = arguments;
    this.printed = printed;
    Setting setting = variant.setting;
    int alone = Crew.alone();
    firstThread = Math.max(0, alone);
    boolean oneRow = variant.tile(firstThread).isOneRow;
    double nanosPerItem = variant.tile(firstThread).pace.nanosPerItem();
    int room =
        oneRow
            ? variant.storage.items()
            : Integer.highestOneBit(
                (int) Math.clamp(TILE_NANOS / nanosPerItem, LEAST_TILE, LARGEST_TILE));
    for (int axis = 0; axis < Grid.DIMENSIONS; axis++) {
      int global = grid.global()[setting.swapped(axis)];
      extents[axis] = setting.isGrouped() ? setting.extent(axis) : Math.min(global, room);
      counts[axis] = Math.ceilDiv(global, extents[axis]);
      room = (oneRow || axis > 0) ? 1 : Math.max(1, room / extents[axis]);
    }
    tiles = (long) Math.min((double) counts[0] * counts[1] * counts[2], 0x1p52);
    threads =
        (alone >= 0 || nanosPerItem * (double) grid.items() < WORTH_SHARING_NANOS)
            ? 1
            : (int) Math.min(mostThreads, tiles);
    taken = new AtomicLongArray(threads == 1 ? 1 : threads * SPACING);
  }

  void run(Crew crew) {
    crew.run(threads, this::work);
    Threads.rethrow(failure);
  }

  private void work(int thread) {
    Tile tile = null;
    double itemsInTile = (double) extents[0] * extents[1] * extents[2];
    for (int turn = 0; turn < threads; turn++) {
      int owner = (thread + turn) % threads;
      long first = tiles * owner / threads;
      long end = tiles * (owner + 1) / threads;
      for (long batch = 1; ; ) {
        long from = first + taken.getAndAdd(owner * SPACING, batch);
        if (from >= Math.min(end, failedTile)) {
          break;
        }
        // A thread that comes late must touch nothing: the next launch may have begun.
        tile = tile != null ? tile : variant.tile(firstThread + thread).join(this);
        long to = Math.min(end, from + batch);
        run(tile, from, to);
        long most = Math.max(1, (end - to) / threads);
        batch =
            Math.clamp(
                (long) (BATCH_NANOS / (tile.pace.nanosPerItem() * itemsInTile)),
                1,
                Math.min(most, 16 * batch));
      }
    }
    if (tile != null) {
      tile.leave();
    }
  }

  private void run(Tile tile, long from, long to) {
    Stage[] stages = tile.pace.choose(tile);
    long start = System.nanoTime();
    long items = 0;
    long number = from;
    try {
      for (; number < to; number++) {
        items += tile.run(number, stages);
      }
      tile.pace.record(items, System.nanoTime() - start);
    } catch (RuntimeException | Error thrown) {
      fail(number, thrown);
    }
  }

  /** Earlier tiles still run, so the failure that is reported does not depend on the threads. */
  private synchronized void fail(long tile, Throwable thrown) {
    if (tile < failedTile) {
      failedTile = tile;
      failure = thrown;
    }
  }
}
