package dev.lockstep.targets.mncore2.effect;

import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Evaluation;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.Collection;
import java.util.stream.IntStream;

/** Computes on the host, for one work-item after another, values that depend on no data. */
public final class Indices {
  private final Grid grid;
  private final Evaluation evaluation;
  private final int[] ids = new int[Grid.DIMENSIONS];

  /** Takes the grid, with a size of work-group, that the values were specialised for. */
  public Indices(Grid grid, Collection<Value> wanted) {
    this.grid = grid;
    evaluation = new Evaluation(wanted, MnCore2Arithmetic.INSTANCE);
  }

  /** Goes to a work-item, counted with the first dimension fastest. */
  public void moveTo(long item) {
    long rest = item;
    for (int d = 0; d < Grid.DIMENSIONS; d++) {
      ids[d] = (int) (rest % grid.global()[d]);
      rest /= grid.global()[d];
    }
    evaluation.compute(leaf -> grid.id(leaf, ids[leaf.number()]));
  }

  public long of(Value value) {
    return evaluation.of(value);
  }

  /** Names the work-item for a message. */
  public String describe() {
    return grid.describe(
        IntStream.range(0, ids.length).map(d -> grid.offset()[d] + ids[d]).toArray());
  }
}
