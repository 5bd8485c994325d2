package dev.lockstep.vc4.check;

import static dev.lockstep.vc4.isa.Instruction.NONE;

import dev.lockstep.vc4.isa.Chip;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A word together with the three that ran before it. That is all that decides what can run next,
 * and no restriction looks further back.
 */
final class Step {
  final int index;

  /** Whether a path from an entry is known to lead here. */
  final boolean reached;

  final List<Step> next = new ArrayList<>(1);

  /** The step from which it was first found. */
  final @Nullable Step from;

  /** Its place among all steps. */
  int number;

  /** This word and those before it, the latest first. */
  private final int[] history;

  private Step(@Nullable Step from, boolean reached, int... history) {
    this.from = from;
    this.index = history[0];
    this.history = history;
    this.reached = reached;
  }

  static Step entry(int index, boolean reached) {
    return new Step(null, reached, index, NONE, NONE, NONE);
  }

  Step followedBy(int word) {
    return new Step(this, reached, word, index, history[1], history[2]);
  }

  /** Returns the word that ran so many steps ago, or -1 if the path is shorter. */
  int before(int distance) {
    return history[distance];
  }

  /** Returns the word whose last delay slot this is, if that word is a branch. */
  int branchCandidate() {
    return before(Chip.BRANCH_DELAY_SLOTS);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Step step && Arrays.equals(history, step.history);
  }

  @Override
  public int hashCode() {
    // Alone, that of four neighbouring words is a multiple of 64 apart from the next.
    return Arrays.hashCode(history) + history[0];
  }
}
