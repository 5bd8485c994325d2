package dev.lockstep.core;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Writes doubles in the notations that other tools' outputs use. */
public final class FloatText {
  private static final MathContext SIX_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);

  private FloatText() {}

  /** Writes a value as C's {@code %g} does. Java's keeps trailing zeros and rounds twice. */
  public static String general(double value) {
    if (value == 0 || !Double.isFinite(value)) {
      return special(value, "0");
    }
    return layOut(new BigDecimal(value).round(SIX_DIGITS), SIX_DIGITS.getPrecision(), "");
  }

  /** Writes the shortest digits that give the value back, as Python's {@code repr} does. */
  public static String shortest(double value) {
    if (value == 0 || !Double.isFinite(value)) {
      return special(value, "0.0");
    }
    return layOut(BigDecimal.valueOf(value), 16, ".0");
  }

  private static String special(double value, String zero) {
    if (Double.isNaN(value)) {
      return "nan";
    }
    return (Math.copySign(1, value) < 0 ? "-" : "") + (value == 0 ? zero : "inf");
  }

  private static String layOut(BigDecimal number, int plainDigits, String wholeSuffix) {
    BigDecimal digits = number.stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= -4 && exponent < plainDigits) {
      return digits.toPlainString() + (digits.scale() <= 0 ? wholeSuffix : "");
    }
    return digits.movePointLeft(exponent).stripTrailingZeros().toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }
}
