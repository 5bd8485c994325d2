package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.core.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is scheduled as one operation.
 *
 * @param alternatives the ways to do it, each with the same destinations
 * @param gap the steps since the instruction before it in a schedule that works, or {@link #NO_GAP}
 */
record Instruction(List<List<Issue>> alternatives, @Nullable Span span, String note, int gap) {
  static final int NO_GAP = -1;

  /**
   * An expression in its surroundings. Issues are told apart by identity.
   *
   * @param late whether it comes a step after the instruction begins, as a turnaround's receive
   *     does
   * @param forwarded by unit, the issue whose result a forwarding input means
   * @param sender for a read of the turnaround register, the issue that filled it
   */
  record Issue(
      Expression expression, boolean late, @Nullable Issue[] forwarded, @Nullable Issue sender) {}
}
