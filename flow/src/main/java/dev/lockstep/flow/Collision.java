package dev.lockstep.flow;

import java.util.Locale;

/**
 * How populations relax. The parts that are even in the velocity relax at the rate that gives the
 * viscosity; the models differ in the rate of the odd parts.
 */
public enum Collision {
  /** One rate for both. A wall's true position then moves a little with the viscosity. */
  BGK,
  /** Two rates, tied so that a straight wall lies exactly half-way between two cells. */
  TRT;

  private static final double MAGIC = 3.0 / 16;

  static double evenRate(double viscosity) {
    return 1 / (0.5 + 3 * viscosity);
  }

  double oddRate(double viscosity) {
    return this == BGK ? evenRate(viscosity) : 1 / (0.5 + MAGIC / (3 * viscosity));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
