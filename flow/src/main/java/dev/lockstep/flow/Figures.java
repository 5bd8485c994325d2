package dev.lockstep.flow;

import java.math.BigDecimal;
import java.math.MathContext;

/** Writes numbers for people. */
public final class Figures {
  private static final MathContext DIGITS = new MathContext(4);

  private Figures() {}

  /** Writes at most four digits, with no exponent unless it is very small or large. */
  public static String brief(double number) {
    if (!Double.isFinite(number)) {
      return Double.toString(number);
    }
    BigDecimal rounded = new BigDecimal(number, DIGITS).stripTrailingZeros();
    return Math.abs(number) >= 1 && Math.abs(number) < 1e12
        ? rounded.toPlainString()
        : rounded.toString();
  }
}
