package dev.lockstep.targets.mncore2.chip.formula;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import java.util.List;

/** What a leaf of a {@link Formula}'s expressions stands for. */
public sealed interface Leaf {
  /** A work-item's id, or the number of a loop's turn: 0 to before {@code extent}. */
  record Axis(int extent) implements Leaf {}

  /**
   * An element of an input or of a constant table.
   *
   * @param place its offset is a function of axes
   * @param guard holds wherever it is used
   */
  record Read(Access place, Value guard) implements Leaf {}

  /** The combination of a term over all values of some axes at which a guard on them holds. */
  record Reduce(Combine combine, List<Value> axes, Value guard, Value term, Span span)
      implements Leaf {}
}
