package dev.lockstep.studio.debug;

import dev.lockstep.core.Traceable;
import dev.lockstep.core.Traceable.Cell;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An array that lies in the machine, such as a tensor of a testcase.
 *
 * @param shape at some step, since a stream grows
 * @param elements gives each in row-major order, or nothing for a gap
 * @param wrong the elements that are wrong at the end of the run, in order
 */
public record ArrayView(
    String title,
    Function<Traceable, List<Integer>> shape,
    Format format,
    IntFunction<Optional<Element>> elements,
    List<Integer> wrong) {
  /**
   * A lane of a cell, counted from the most significant.
   *
   * @param expected what it should be in the end, if that is known
   */
  public record Element(Cell cell, int lane, @Nullable String expected) {}
}
