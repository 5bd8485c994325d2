package dev.lockstep.core;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A machine that a debugger can take back in time, and ask where a value came from. It needs no
 * history of its own: a fork that runs the same number of steps always reaches the same state.
 */
public interface Traceable extends Machine {
  /** An address in one unit of a {@link Space}. */
  record Cell(String space, int unit, int address) {}

  /**
   * A cell that a step reads, as it is before the step.
   *
   * @param role its part in the work, in a word or two
   * @param type how it is read, or null if its bits are only moved
   */
  record Operand(String role, Cell cell, @Nullable Scalar type) {}

  /**
   * How a step makes the value of one cell.
   *
   * @param span the line that says so
   * @param action the unit and its operation, in a few words
   */
  record Write(Span span, String action, List<Operand> operands) {}

  /**
   * Returns a machine in the same state. Neither is affected by what the other does later, but only
   * one of them may be used at a time.
   */
  Traceable fork();

  /** Says that it will not be used again, so that its forks can take over its memory at once. */
  default void discard() {}

  /** Estimates the most bytes that a fork keeps alive. */
  long footprint();

  /**
   * Runs one step as {@link #step} does. If that writes the cell, even with the value that it had,
   * tells what from.
   */
  Optional<Write> trace(Cell cell);
}
