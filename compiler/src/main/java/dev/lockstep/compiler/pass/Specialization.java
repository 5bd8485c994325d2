package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Grid;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts what is known of a launch into a kernel: arguments and sizes as constants, ids as ranges.
 */
public final class Specialization extends Rewriter {
  private final @Nullable Grid grid;
  private final Map<Integer, Long> numbers;

  /** Takes a grid, if it is known, and some arguments by the index of their parameter. */
  public Specialization(
      Kernel kernel, Arithmetic arithmetic, @Nullable Grid grid, Map<Integer, Long> numbers) {
    super(kernel, arithmetic);
    this.grid = grid;
    this.numbers = numbers;
  }

  @Override
  protected Value leaf(Value old) {
    Long number = old.op() == Op.ARGUMENT ? numbers.get(old.number()) : null;
    if (number != null) {
      return out.constant(old.type(), number);
    }
    if (grid == null) {
      return super.leaf(old);
    }
    int d = old.number();
    return switch (old.op()) {
      case GLOBAL_SIZE, GLOBAL_OFFSET, WORK_DIM ->
          out.constant(old.type(), grid.query(old.op(), d));
      case GLOBAL_ID -> id(old, grid.offset()[d], grid.global()[d]);
      case LOCAL_SIZE ->
          grid.hasLocal() ? out.constant(old.type(), grid.local()[d]) : super.leaf(old);
      case LOCAL_ID -> id(old, 0, grid.hasLocal() ? grid.local()[d] : grid.global()[d]);
      case GROUP_ID -> id(old, 0, grid.global()[d] / Math.max(1, grid.local()[d]));
      default -> super.leaf(old);
    };
  }

  private Value id(Value old, int first, int count) {
    Value id = out.bounded(old.op(), old.number(), first, first + count - 1L);
    id.narrow(old.range());
    return id;
  }
}
