package dev.lockstep.measure.fit;

import ch.obermuhlner.math.big.BigDecimalMath;
import dev.lockstep.core.OutputFile;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;

/** Writes the math library's {@code fitted.cl}: its polynomials, and the bits of 2/pi. */
public final class Coefficients {
  private static final int DIGIT_BITS = 24;
  private static final int DIGITS = 49;
  private static final int DIGITS_A_LINE = 7;

  private Coefficients() {}

  /** Takes the file to write. */
  public static void main(String[] arguments) {
    OutputFile.write(Path.of(arguments[0]), out -> out.write(text()));
  }

  static String text() {
    StringBuilder text =
        new StringBuilder(
            "// Written by dev.lockstep.measure.fit.Coefficients: change Fit.java.\n");
    for (Fit fit : Fit.ALL) {
      text.append("\n// ").append(fit.meaning()).append('\n');
      text.append(function(fit, fit.single(), "float", x -> (float) x));
      text.append(function(fit, fit.wide(), "double", x -> x));
    }
    return text + twoOverPi();
  }

  private static String function(
      Fit fit, Fit.Span span, String type, DoubleUnaryOperator rounding) {
    Minimax.Polynomial best =
        new Minimax(span.from(), span.to(), fit.function(), fit.weight())
            .fit(span.degree(), rounding);
    List<String> literals =
        best.coefficients().reversed().stream()
            .map(value -> Double.toHexString(value) + (type.equals("float") ? "f" : ""))
            .toList();
    return String.format(
        Locale.ROOT,
        "%s __%s_fit(%s x) { // On [%.4f, %.4f], to 2^%.1f.\n  return %s%s);\n}\n",
        type,
        fit.name(),
        type,
        span.from(),
        span.to(),
        StrictMath.log(best.error()) / StrictMath.log(2),
        "mad(".repeat(span.degree()) + literals.getFirst() + ",\n      x, ",
        String.join("),\n      x, ", literals.subList(1, literals.size())));
  }

  private static String twoOverPi() {
    MathContext enough = new MathContext(DIGITS * DIGIT_BITS / 3);
    BigDecimal rest = BigDecimal.TWO.divide(BigDecimalMath.pi(enough), enough);
    StringBuilder text =
        new StringBuilder("\n// 2 / pi in base 2^24.\n__constant float __two_over_pi[] = {");
    for (int i = 0; i < DIGITS; i++) {
      rest = rest.multiply(BigDecimal.valueOf(1 << DIGIT_BITS));
      text.append(i % DIGITS_A_LINE == 0 ? "\n  " : " ")
          .append(String.format("0x%06x,", rest.intValue()));
      rest = rest.remainder(BigDecimal.ONE);
    }
    return text + "\n};\n";
  }
}
