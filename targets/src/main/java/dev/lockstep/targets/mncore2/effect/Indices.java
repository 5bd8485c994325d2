package dev.lockstep.targets.mncore2.effect;

import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Computes on the host, for one work-item after another, values that depend on no data. */
public final class Indices {
  private final Grid grid;
  private final Value[] steps;
  private final long[] values;
  private final int[] ids = new int[Grid.DIMENSIONS];

  /** Takes the grid, with a size of work-group, that the values were specialised for. */
  public Indices(Grid grid, Collection<Value> wanted) {
    this.grid = grid;
    List<Value> all = Dependencies.of(wanted);
    values = new long[all.stream().mapToInt(Value::id).max().orElse(0) + 1];
    all.stream().filter(Value::isConstant).forEach(value -> values[value.id()] = value.bits());
    steps = all.stream().filter(value -> !value.isConstant()).toArray(Value[]::new);
  }

  /** Goes to a work-item, counted with the first dimension fastest. */
  public void moveTo(long item) {
    long rest = item;
    for (int d = 0; d < Grid.DIMENSIONS; d++) {
      ids[d] = (int) (rest % grid.global()[d]);
      rest /= grid.global()[d];
    }
    for (Value step : steps) {
      values[step.id()] = compute(step);
    }
  }

  private long compute(Value value) {
    int d = value.number();
    return switch (value.op()) {
      case GLOBAL_ID -> grid.offset()[d] + ids[d];
      case LOCAL_ID -> ids[d] % grid.local()[d];
      case GROUP_ID -> ids[d] / grid.local()[d];
      default -> {
        List<Value> operands = value.inputs();
        yield MnCore2Arithmetic.INSTANCE.apply(
            value.op(),
            value.type(),
            operands.getLast().type(),
            of(operands.getFirst()),
            operands.size() > 1 ? of(operands.get(1)) : 0,
            of(operands.getLast()));
      }
    };
  }

  public long of(Value value) {
    return values[value.id()];
  }

  /** Names the work-item for a message. */
  public String describe() {
    return grid.describe(
        IntStream.range(0, ids.length).map(d -> grid.offset()[d] + ids[d]).toArray());
  }
}
