package dev.lockstep.core;

import java.util.List;
import java.util.Optional;

/** An emulated machine with a program in it, which can be stepped and looked into. */
public interface Machine {
  /**
   * A kind of memory.
   *
   * @param units how many the machine has
   * @param size the number of addresses in each
   * @param bits the width of the value at an address
   */
  record Space(String name, int units, int size, int bits) {}

  /** Returns the source line that the next step runs, or nothing at the end. */
  Optional<Span> next();

  /**
   * Runs up to a number of instructions at full speed, and returns how many there were.
   *
   * @throws InputException if one stops the machine
   */
  long run(long steps);

  /** Runs to the end. */
  default void run() {
    Progress.during("running", () -> run(Long.MAX_VALUE));
  }

  /** Runs one instruction, and tells whether there was one. */
  default boolean step() {
    return run(1) == 1;
  }

  List<Space> spaces();

  /** Returns the value at an address, without a sign. */
  long read(String space, int unit, int address);
}
