package dev.lockstep.compiler.schedule;

/** The least time from one operation to another, which may be zero or negative. */
@FunctionalInterface
public interface Latency {
  /** These two alternatives do not depend on each other. */
  int NONE = Integer.MIN_VALUE;

  int between(int fromAlternative, int toAlternative);

  static Latency of(int time) {
    return (_, _) -> time;
  }
}
