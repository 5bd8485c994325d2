package dev.lockstep.compiler.schedule;

/**
 * A target's account of a modulo schedule: what depends on where several operations are, such as
 * the ports that values pass and the registers that hold them. It takes any placement, and counts
 * the harm. Operations are placed and moved in any order.
 */
public interface Routing {
  /** For a machine that its reservation tables describe in full. */
  Routing NONE = new Routing() {};

  /** Places an operation, or moves one that is placed. */
  default void place(int operation, int alternative, int time) {}

  /** Returns how many uses of ports are too many. */
  default int conflicts() {
    return 0;
  }

  /** Returns the values that find no register, summed over the cycles of the interval. */
  default int overflow() {
    return 0;
  }

  /** Returns what should be low among valid schedules, in thousandths of a conflict. */
  default long strain() {
    return 0;
  }

  /** Tells whether an operation has a part in a conflict or an overflow. */
  default boolean isTroubled(int operation) {
    return false;
  }
}
