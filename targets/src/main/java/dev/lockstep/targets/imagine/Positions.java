package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Evaluation;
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
  private final Items items;
  private final Items.Lanes lanes;
  private final Map<Value, long[]> known = new HashMap<>();

  /** Takes the work-items of some iterations. */
  Positions(Items items, Items.View view, long first, int count) {
    this.items = items;
    lanes = items.lanes(view, first, count);
  }

  /** Names the work-item in a lane. */
  String describe(int lane) {
    return items.describe(lanes, lane);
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
          evaluation.compute(items.ids(lanes, lane));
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
