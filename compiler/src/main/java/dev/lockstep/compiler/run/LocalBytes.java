package dev.lockstep.compiler.run;

/** The argument for a pointer to local memory: its size. */
public record LocalBytes(int bytes) {
  /** The most local memory that one argument or variable has. */
  public static final int MAX = 1 << 24;
}
