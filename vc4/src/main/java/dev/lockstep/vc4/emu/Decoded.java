package dev.lockstep.vc4.emu;

/**
 * A decoded word.
 *
 * @param isLocal whether it touches nothing outside its QPU's registers, and so cannot fail
 */
record Decoded(long word, Wait[] waits, Action[] actions, boolean isLocal) {
  /** Returns one that stops the machine if it is ever run. */
  static Decoded failing(long word, Fault fault) {
    Action fail =
        _ -> {
          throw fault;
        };
    return new Decoded(word, new Wait[0], new Action[] {fail}, false);
  }

  Decoded withActions(Action[] others) {
    return new Decoded(word, waits, others, isLocal);
  }

  boolean canIssue(Qpu qpu) {
    for (Wait wait : waits) {
      if (!wait.isOver(qpu)) {
        return false;
      }
    }
    return true;
  }
}
