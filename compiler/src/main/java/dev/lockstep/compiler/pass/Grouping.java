package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.List;

/**
 * Puts into a kernel what its code takes for granted, on a target that has one program for launches
 * of any size: which arrays are the same, the size of a work-group, and a bound on ids and sizes.
 */
public abstract class Grouping extends Twins {
  private final List<Integer> group;
  private final long most;

  /**
   * Takes what {@link Twins#of} gives.
   *
   * @param group three sizes, or none if the kernel cannot tell
   * @param most no global id or size is larger
   */
  protected Grouping(
      Kernel kernel, Arithmetic arithmetic, List<Integer> twins, List<Integer> group, long most) {
    super(kernel, arithmetic, twins);
    this.group = group;
    this.most = most;
  }

  /** Returns the number that the ids of a dimension have afterwards. Sizes keep theirs. */
  protected int axis(int dimension) {
    return dimension;
  }

  @Override
  protected final Value leaf(Value old) {
    int d = old.number();
    return switch (old.op()) {
      case LOCAL_SIZE -> out.constant(Type.I32, group.get(d));
      case LOCAL_ID -> bounded(old, axis(d), group.get(d) - 1L);
      case GROUP_ID -> bounded(old, axis(d), most / group.get(d));
      case GLOBAL_ID -> bounded(old, axis(d), most);
      case GLOBAL_SIZE, GLOBAL_OFFSET -> bounded(old, d, most);
      default -> super.leaf(old);
    };
  }

  private Value bounded(Value old, int number, long high) {
    Value leaf = out.bounded(old.op(), number, 0, high);
    leaf.narrow(old.range());
    return leaf;
  }
}
