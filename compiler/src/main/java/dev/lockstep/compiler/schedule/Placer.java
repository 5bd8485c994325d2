package dev.lockstep.compiler.schedule;

/**
 * A target's say in placements: forwarding, routing and registers. Operations come after all that
 * they depend on, but not in the order of their times. The same calls must get the same answers.
 */
@FunctionalInterface
public interface Placer {
  /** For a machine that its reservation tables describe in full. */
  Placer ANYWHERE = (_, _, _, _) -> true;

  /**
   * Accepts or refuses a placement whose latencies are met and whose claims are made. After a
   * refusal the scheduler rolls back the journal of the reservations; other state must be as it
   * was.
   *
   * @param hint 0, or random bits that the search varies, for choices such as which register file
   */
  boolean place(int operation, int alternative, int time, int hint);

  /** Is told of a helper that is left out, in its turn. */
  default void skip(int operation) {}

  /** Returns how many moves or the like it has added so far. The search prefers fewer. */
  default int extras() {
    return 0;
  }

  /** Takes back the latest placement or skip, as far as it is not in the journal. */
  default void undo(int operation) {}
}
