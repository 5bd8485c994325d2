package dev.lockstep.targets;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.pass.Twins;
import dev.lockstep.compiler.run.Grid;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All about a launch that code may depend on, which is all but the contents of its arrays.
 *
 * @param grid it has the size of a work-group
 * @param numbers as in {@link Foreknown}
 * @param twins as {@link Twins#of} gives them
 * @param sizes the bytes of the arrays that are known, by the ids of their memories
 */
public record Particulars(
    Grid grid, Map<Integer, Long> numbers, List<Integer> twins, Map<Integer, Long> sizes) {
  /** Returns the size of a memory, or {@link Memory#AT_LAUNCH} if it is not known. */
  public long bytes(Memory memory) {
    return sizes.getOrDefault(memory.id(), memory.bytes());
  }

  /** Tells whether no array is passed twice. */
  public boolean areApart() {
    return Set.copyOf(twins).size() == twins.size();
  }

  /** Returns a kernel with one memory for each array, and the rest as constants and ranges. */
  public Kernel appliedTo(Kernel kernel, Arithmetic arithmetic) {
    return new Foreknown(grid, numbers)
        .appliedTo(new Twins(kernel, arithmetic, twins).run(), arithmetic);
  }
}
