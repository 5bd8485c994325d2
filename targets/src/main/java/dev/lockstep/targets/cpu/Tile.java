package dev.lockstep.targets.cpu;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.compiler.run.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's state: the box of work-items that it is running, and its memory. Generated code
 * reads the fields.
 */
final class Tile {
  static final int MOST_LANES = 16;
  static final int SCRATCH_VECTORS = 16;

  /**
   * The collector moves the threads' tiles next to each other, so what is often written has this
   * many idle bytes beside it.
   */
  static final int MARGIN_BYTES = 128;

  private static final int MARGIN = MARGIN_BYTES / Integer.BYTES;

  /**
   * Where {@link #facts} has the size of the box along each axis, and then the rows that a stage is
   * to run.
   */
  private static final int EXTENTS = fact(Op.RESULT, 0);

  static final int FIRST_ROW = EXTENTS + Grid.DIMENSIONS;
  static final int END_ROW = FIRST_ROW + 1;

  /** What guessing has gained lately, in vectors. While it is negative, no stage guesses. */
  private static final int GAIN = END_ROW + 1;

  private static final int MOST_GAIN = 1024;

  /** The gain recovers by one for this many vectors. */
  private static final int RECOVERY = 8;

  /** A miss costs about as much as this many right guesses gain. */
  private static final int MISS_COST = 5;

  final Pace pace;
  final @Nullable Object[] arrays;

  /** Whether it is a part of one row that has memory for each work-item. */
  final boolean isOneRow;

  /**
   * The values of the leaves that are the same all over the tile, at {@link #fact}. Local ids are
   * those of its first row.
   */
  final int[] facts = new int[GAIN + MARGIN];

  long[] numbers = {};

  /** Room for the lanes of a few vectors of each type, by {@link Cell}. */
  final Object[] scratch =
      Stream.of(Cell.values())
          .map(cell -> Buffers.allocate(cell, SCRATCH_VECTORS * MOST_LANES))
          .toArray();

  private final Variant variant;

  private @Nullable Launch launch;

  Tile(Variant variant) {
    this.variant = variant;
    pace = new Pace(variant);
    arrays = variant.storage.allocate();
    isOneRow =
        !variant.setting.isGrouped()
            && (variant.storage.hasMemoryForEachItem() || variant.scalar.length > 1);
  }

  static int fact(Op op, int number) {
    return MARGIN + op.ordinal() * Grid.DIMENSIONS + number;
  }

  Tile join(Launch joined) {
    launch = joined;
    numbers = joined.arguments.numbers();
    variant.storage.pass(joined.arguments, arrays);
    for (int d = 0; d < Grid.DIMENSIONS; d++) {
      facts[fact(Op.GLOBAL_SIZE, d)] = joined.grid.global()[d];
      facts[fact(Op.GLOBAL_OFFSET, d)] = joined.grid.offset()[d];
    }
    facts[fact(Op.WORK_DIM, 0)] = joined.grid.dimensions();
    return this;
  }

  void leave() {
    launch = null;
    variant.storage.pass(null, arrays);
  }

  Launch launch() {
    return requireNonNull(launch);
  }

  /** Runs the tile of a number, and returns how many work-items it has. */
  int run(long number, Stage[] stages) {
    Launch current = launch();
    long rest = number;
    for (int axis = 0; axis < Grid.DIMENSIONS; axis++) {
      int dimension = variant.setting.swapped(axis);
      long beyond = rest < current.counts[axis] ? 0 : rest / current.counts[axis];
      int position = (int) (rest - beyond * current.counts[axis]);
      int start = position * current.extents[axis];
      rest = beyond;
      facts[fact(Op.GROUP_ID, axis)] = position;
      facts[fact(Op.GLOBAL_ID, axis)] = current.grid.offset()[dimension] + start;
      facts[EXTENTS + axis] =
          Math.min(current.extents[axis], current.grid.global()[dimension] - start);
    }
    run(variant.steps, stages);
    return items();
  }

  private void run(List<Step> steps, Stage[] stages) {
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      if (step instanceof Step.Run run) {
        stage(run, stages[run.stage()]);
      } else if (step instanceof Step.When when) {
        if (mark(when.condition(), when.truth(), when.outer(), when.inner())) {
          run(when.steps(), stages);
        }
      } else if (step instanceof Step.Repeat repeat) {
        repeat(repeat, stages);
      } else {
        meet((Step.Meet) step);
      }
    }
  }

  private int extent(int axis) {
    return facts[EXTENTS + axis];
  }

  private int items() {
    return extent(0) * extent(1) * extent(2);
  }

  /** Whole vectors go to the given code, and the end of each row to scalar code. */
  private void stage(Step.Run run, Stage stage) {
    int width = run.once() ? 1 : extent(0);
    int whole = width & -stage.lanes;
    int rows = run.once() ? 1 : extent(1);
    for (int z = 0; z < (run.once() ? 1 : extent(2)); z++) {
      facts[fact(Op.LOCAL_ID, 2)] = z;
      if (whole > 0) {
        guessing(stage, whole, rows);
      }
      if (whole < width) {
        box(variant.scalar[run.stage()], whole, width, 0, rows);
      }
    }
  }

  /** Leaves each vector for which a {@link Guess} is wrong to the general stage. */
  private void guessing(Stage stage, int width, int rows) {
    Stage general = stage.general;
    if (general == null) {
      box(stage, 0, width, 0, rows);
      return;
    }
    int vectors = (width >> Integer.numberOfTrailingZeros(stage.lanes)) * rows;
    if (facts[GAIN] < 0) {
      facts[GAIN] += vectors / RECOVERY + 1;
      box(general, 0, width, 0, rows);
      return;
    }
    facts[GAIN] = Math.min(facts[GAIN], MOST_GAIN) + vectors;
    for (int x = 0, y = 0; y < rows; ) {
      int endRow = x == 0 ? rows : y + 1;
      int stop = box(stage, x, width, y, endRow);
      if (stop == Stage.DONE) {
        x = 0;
        y = endRow;
      } else {
        y = stop >> Stage.COLUMN_BITS;
        x = stop - (y << Stage.COLUMN_BITS);
        box(general, x, x + stage.lanes, y, y + 1);
        x += stage.lanes;
        facts[GAIN] -= MISS_COST;
      }
    }
  }

  private int box(Stage stage, int from, int to, int firstRow, int endRow) {
    facts[FIRST_ROW] = firstRow;
    facts[END_ROW] = endRow;
    return stage.run(this, from, to);
  }

  private Object array(Memory memory) {
    return requireNonNull(arrays[memory.id()]);
  }

  private int[] ints(Memory memory) {
    return (int[]) array(memory);
  }

  /** Marks the work-items that go on, and tells whether there are any. */
  private boolean mark(
      Memory condition, int truth, @Nullable Memory outer, @Nullable Memory inner) {
    int[] conditions = ints(condition);
    if (inner == null) {
      return conditions[0] == truth;
    }
    int[] marks = ints(inner);
    int[] present = outer == null ? null : ints(outer);
    int any = 0;
    for (int item = 0, items = items(); item < items; item++) {
      marks[item] = (conditions[item] ^ truth ^ 1) & (present == null ? 1 : present[item]);
      any |= marks[item];
    }
    return any != 0;
  }

  private void repeat(Step.Repeat repeat, Stage[] stages) {
    Memory inner = repeat.inner();
    Memory outer = repeat.outer();
    if (inner != null && outer != null) {
      System.arraycopy(ints(outer), 0, ints(inner), 0, items());
    } else if (inner != null) {
      Arrays.fill(ints(inner), 1);
    }
    do {
      run(repeat.steps(), stages);
      // Swapping the arrays would have all threads write to one line of the collector's card table.
      for (int i = 0; i < repeat.next().size(); i++) {
        Memory next = repeat.next().get(i);
        System.arraycopy(
            array(next),
            0,
            array(repeat.carried().get(i)),
            0,
            next.space() == Space.LOCAL ? 1 : items());
      }
    } while (mark(repeat.again(), 1, inner, inner));
  }

  private void meet(Step.Meet barrier) {
    int[] marks = ints(barrier.mask());
    for (int item = 1; item < items(); item++) {
      if (marks[item] != marks[0]) {
        throw Faults.missedBarrier(
            barrier.span(), describe(marks[0] == 0 ? item : 0), describe(marks[0] == 0 ? 0 : item));
      }
    }
  }

  private String describe(int item) {
    facts[fact(Op.LOCAL_ID, 2)] = item / extent(0) / extent(1);
    return describe(item % extent(0), item / extent(0) % extent(1));
  }

  /** Names a work-item of the plane that is running. */
  String describe(int x, int y) {
    int[] local = {x, y, facts[fact(Op.LOCAL_ID, 2)]};
    int[] ids = new int[Grid.DIMENSIONS];
    for (int axis = 0; axis < Grid.DIMENSIONS; axis++) {
      ids[variant.setting.swapped(axis)] = facts[fact(Op.GLOBAL_ID, axis)] + local[axis];
    }
    return launch().grid.describe(ids);
  }
}
