package dev.lockstep.cli;

import dev.lockstep.core.Progress;
import java.util.List;

/** The line that tells what a long command is doing. */
final class StatusLine {
  private static final int BAR_WIDTH = 20;
  private static final double TELLING_PART = 0.01;

  /** A line that wraps could not be erased. */
  private static final int LONGEST = 79;

  private StatusLine() {}

  /**
   * Has a bar for the outermost stage that knows how far it is, and else the innermost's words. It
   * is empty until the work has lasted {@code leastSeconds}.
   */
  static String of(List<Progress> open, double leastSeconds) {
    List<Progress> stages =
        open.reversed().stream().takeWhile(stage -> !stage.isIdle()).toList().reversed();
    if (stages.isEmpty() || stages.getFirst().seconds() < leastSeconds) {
      return "";
    }
    String line =
        stages.stream()
            .filter(stage -> stage.done() > 0)
            .findFirst()
            .map(stage -> bar(stage.doing(), stage.done(), stage.seconds()))
            .orElse(stages.getLast().doing() + ", " + (long) stages.getFirst().seconds() + " s");
    return line.substring(0, Math.min(line.length(), LONGEST));
  }

  static String bar(String doing, double done, double seconds) {
    int filled = (int) (done * BAR_WIDTH);
    // The first moments say little of the rest.
    String left = done < TELLING_PART ? "" : Math.round(seconds * (1 - done) / done) + " s left, ";
    return "[%s%s] %3s%%, %s%s"
        .formatted(
            "#".repeat(filled), ".".repeat(BAR_WIDTH - filled), (int) (100 * done), left, doing);
  }
}
