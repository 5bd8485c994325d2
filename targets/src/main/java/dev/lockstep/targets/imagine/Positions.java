package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Evaluation;
import dev.lockstep.compiler.run.Grid;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Computes, on the host, values that depend only on the ids of work-items and on numbers. The
 * addresses of streams are such values.
 */
final class Positions {
  private final Grid grid;
  private final Items.Lanes lanes;
  private final Map<Value, long[]> known = new HashMap<>();

  Positions(Grid grid, Items.Lanes lanes) {
    this.grid = grid;
    this.lanes = lanes;
  }

  Items.Lanes lanes() {
    return lanes;
  }

  /** Returns a value for each lane. Arguments must have been replaced by constants. */
  long[] of(Value value) {
    return known.computeIfAbsent(value, this::compute);
  }

  private long[] compute(Value value) {
    Evaluation evaluation = new Evaluation(List.of(value), ImagineArithmetic.INSTANCE);
    long[] all = new long[lanes.size()];
    Arrays.setAll(
        all,
        lane -> {
          evaluation.compute(leaf -> grid.id(leaf, lanes.ids()[leaf.number()][lane]));
          return evaluation.of(value);
        });
    return all;
  }

  /** Returns the real work-items for which all of some conditions hold. */
  BitSet where(List<Value> conditions) {
    BitSet holds = new BitSet();
    holds.set(0, lanes.size());
    holds.andNot(lanes.repeats());
    for (Value condition : conditions) {
      long[] truths = of(condition);
      for (int lane = 0; lane < truths.length; lane++) {
        if (truths[lane] == 0) {
          holds.clear(lane);
        }
      }
    }
    return holds;
  }
}
