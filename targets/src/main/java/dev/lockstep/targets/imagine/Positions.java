package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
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
    long[] all = known.get(value);
    if (all == null) {
      all = value.isLeaf() ? leaf(value) : operation(value);
      known.put(value, all);
    }
    return all;
  }

  private long[] leaf(Value leaf) {
    int d = leaf.number();
    long[] all = new long[lanes.size()];
    switch (leaf.op()) {
      case CONSTANT -> Arrays.fill(all, leaf.bits());
      case GLOBAL_ID -> Arrays.setAll(all, lane -> lanes.ids()[d][lane] + grid.offset()[d]);
      case LOCAL_ID -> Arrays.setAll(all, lane -> lanes.ids()[d][lane] % grid.local()[d]);
      case GROUP_ID -> Arrays.setAll(all, lane -> lanes.ids()[d][lane] / grid.local()[d]);
      default -> throw new IllegalArgumentException(leaf + " should be a constant by now");
    }
    return all;
  }

  private long[] operation(Value value) {
    int last = value.inputs().size() - 1;
    long[] a = of(value.operand(0));
    long[] b = of(value.operand(Math.min(1, last)));
    long[] c = of(value.operand(last));
    Type from = value.operand(last).type();
    long[] all = new long[a.length];
    for (int lane = 0; lane < all.length; lane++) {
      all[lane] =
          ImagineArithmetic.INSTANCE.apply(
              value.op(), value.type(), from, a[lane], b[lane], c[lane]);
    }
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
