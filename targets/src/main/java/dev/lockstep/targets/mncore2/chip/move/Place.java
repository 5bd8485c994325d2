package dev.lockstep.targets.mncore2.chip.move;

/** A layout in the terms of the planner: where each digit of a tensor's index is. */
public sealed interface Place permits Spread, Dram {
  /** Returns what a {@link Slot} holds. */
  int at(int slot);

  /** Returns all the digits of the tensor. */
  long digits();

  /** Returns the part of the tensor at which some digits have the values of a point. */
  Place fix(long digits, long point);
}
