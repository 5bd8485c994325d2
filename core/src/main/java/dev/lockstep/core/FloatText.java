package dev.lockstep.core;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Reads and writes floats in the notations that other tools use. */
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
    String digits = Double.toString(value);
    return digits.indexOf('E') < 0 ? digits : layOut(new BigDecimal(digits), 16, ".0");
  }

  /**
   * Writes a float as 0.1 and not 0.10000000149011612, unless readers that round twice would
   * misread that.
   */
  public static String shortestSingle(double value) {
    String digits = Float.toString((float) value);
    double brief = Double.parseDouble(digits);
    if ((float) brief != value) {
      return shortest(value);
    }
    return (digits.indexOf('E') < 0 && Double.isFinite(value)) ? digits : shortest(brief);
  }

  /**
   * Reads a float as C and Python do: decimal or hex, with {@code inf} and {@code nan} in any case.
   *
   * @throws NumberFormatException if the text is not one
   */
  public static double parse(String text) {
    return Double.parseDouble(javaForm(text));
  }

  /** Reads a float as {@link #parse} does, rounding it once to single precision. */
  public static float parseSingle(String text) {
    return Float.parseFloat(javaForm(text));
  }

  private static String javaForm(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    if (lower.contains("0x") && !lower.contains("p")) {
      return lower + "p0";
    }
    if (lower.contains("n")) {
      return lower.replace("infinity", "inf").replace("inf", "Infinity").replace("nan", "NaN");
    }
    // Java would take a final f or d as a type suffix.
    return (lower.endsWith("f") || lower.endsWith("d")) ? "" : lower;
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
