package dev.lockstep.targets.language;

/** What a random kernel can do without, for a target that refuses it. */
public enum Feature {
  DOUBLES,
  /** With them go local memory, and the atomics on it. */
  BARRIERS,
  /** Those on global memory. */
  ATOMICS,
  /** Addresses in global memory that depend on data. */
  GATHERS
}
