package dev.lockstep.compiler.ir;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A format of {@code printf}. Numbers come as 64-bit integers or the bits of doubles. */
public record PrintFormat(List<Piece> pieces) {
  private static final Pattern CONVERSION =
      Pattern.compile(
          "%([-+ #0]*)(\\d{0,4})(?:\\.(\\d{0,4}))?(?:v(2|3|4|8|16))?(hh|hl|h|ll|l)?([diouxXfFeEgGaAcsp%])");
  private static final int DEFAULT_PRECISION = 6;

  /**
   * A conversion, or plain text with the letter {@code %}.
   *
   * @param precision -1 if none is given
   * @param lanes the length of a vector, or 1
   * @param text the plain text, or the string that {@code %s} shows
   */
  public record Piece(
      char letter, String flags, int width, int precision, int lanes, String length, String text) {
    static Piece plain(String text) {
      return new Piece('%', "", 0, -1, 1, "", text);
    }

    public Piece showing(String string) {
      return new Piece(letter, flags, width, precision, lanes, length, string);
    }

    public boolean isReal() {
      return "fFeEgGaA".indexOf(letter) >= 0;
    }
  }

  /** Returns null if a conversion is malformed. */
  public static @Nullable PrintFormat parse(String format) {
    List<Piece> pieces = new ArrayList<>();
    Matcher found = CONVERSION.matcher(format);
    int from = 0;
    for (int percent; (percent = format.indexOf('%', from)) >= 0; from = found.end()) {
      if (!found.region(percent, format.length()).lookingAt()) {
        return null;
      }
      pieces.add(Piece.plain(format.substring(from, percent)));
      pieces.add(
          new Piece(
              found.group(6).charAt(0),
              found.group(1),
              number(found.group(2), 0),
              number(found.group(3), -1),
              number(found.group(4), 1),
              Objects.toString(found.group(5), ""),
              "%"));
    }
    pieces.add(Piece.plain(format.substring(from)));
    return new PrintFormat(pieces);
  }

  private static int number(@Nullable String digits, int absent) {
    return digits == null ? absent : Integer.parseInt("0" + digits);
  }

  /** Returns the text for some numbers. */
  public String format(long[] numbers) {
    StringBuilder out = new StringBuilder();
    int next = 0;
    for (Piece piece : pieces) {
      if (piece.letter == '%' || piece.letter == 's') {
        int shown =
            piece.precision < 0
                ? piece.text.length()
                : Math.min(piece.precision, piece.text.length());
        out.append(padded(piece, "", piece.text.substring(0, shown), false));
        continue;
      }
      for (int lane = 0; lane < piece.lanes; lane++) {
        long number = numbers[next++];
        out.append(lane == 0 ? "" : ",")
            .append(
                piece.isReal()
                    ? real(piece, Double.longBitsToDouble(number))
                    : integer(piece, number));
      }
    }
    return out.toString();
  }

  private static String integer(Piece piece, long number) {
    if (piece.letter == 'c') {
      return padded(piece, "", Character.toString((int) number & 0xff), false);
    }
    int spare =
        switch (piece.length) {
          case "hh" -> Long.SIZE - Byte.SIZE;
          case "h" -> Long.SIZE - Short.SIZE;
          case "l", "ll" -> 0;
          default -> piece.letter == 'p' ? 0 : Integer.SIZE;
        };
    boolean signed = piece.letter == 'd' || piece.letter == 'i';
    long value = signed ? (number << spare) >> spare : (number << spare) >>> spare;
    int radix = piece.letter == 'o' ? 8 : (signed || piece.letter == 'u') ? 10 : 16;
    String digits =
        (value == 0 && piece.precision == 0)
            ? ""
            : Long.toUnsignedString((signed && value < 0) ? -value : value, radix);
    boolean marked = (piece.flags.contains("#") || piece.letter == 'p') && value != 0;
    String prefix =
        signed ? sign(piece, value < 0) : !marked || radix == 10 ? "" : radix == 8 ? "0" : "0x";
    return padded(
        piece,
        prefix,
        "0".repeat(Math.max(0, piece.precision - digits.length())) + digits,
        piece.precision < 0);
  }

  private static String sign(Piece piece, boolean negative) {
    return negative ? "-" : piece.flags.contains("+") ? "+" : piece.flags.contains(" ") ? " " : "";
  }

  private static String real(Piece piece, double number) {
    String sign = sign(piece, !Double.isNaN(number) && Math.copySign(1, number) < 0);
    if (!Double.isFinite(number)) {
      return padded(piece, sign, Double.isNaN(number) ? "nan" : "inf", false);
    }
    BigDecimal exact = new BigDecimal(Math.abs(number));
    int precision = piece.precision < 0 ? DEFAULT_PRECISION : piece.precision;
    String digits =
        switch (Character.toLowerCase(piece.letter)) {
          case 'f' -> exact.setScale(precision, RoundingMode.HALF_EVEN).toPlainString();
          case 'e' -> scientific(exact, precision);
          case 'g' -> general(exact, Math.max(1, precision), piece.flags.contains("#"));
          default ->
              String.format(piece.precision < 0 ? "%a" : "%." + precision + "a", Math.abs(number))
                  .replace(piece.precision < 0 ? ".0p" : "p", "p")
                  .replaceFirst("p(?!-)", "p+");
        };
    return padded(piece, sign, digits, true);
  }

  /** Java's own conversions round the shortest decimal form, where C rounds the exact one. */
  private static String scientific(BigDecimal exact, int precision) {
    return String.format(
        Locale.ROOT,
        "%." + precision + "e",
        exact.round(new MathContext(precision + 1, RoundingMode.HALF_EVEN)));
  }

  private static String general(BigDecimal exact, int precision, boolean keepZeros) {
    BigDecimal rounded = exact.round(new MathContext(precision, RoundingMode.HALF_EVEN));
    int exponent = rounded.precision() - rounded.scale() - 1;
    String digits =
        (exponent < -4 || exponent >= precision)
            ? scientific(exact, precision - 1)
            : rounded.setScale(precision - 1 - exponent, RoundingMode.HALF_EVEN).toPlainString();
    return (keepZeros || !digits.contains("."))
        ? digits
        : digits.replaceFirst("\\.?0*(e.*)?$", "$1");
  }

  private static String padded(Piece piece, String prefix, String body, boolean takesZeros) {
    int missing = Math.max(0, piece.width - prefix.length() - body.length());
    String text =
        piece.flags.contains("-")
            ? prefix + body + " ".repeat(missing)
            : (takesZeros && piece.flags.contains("0"))
                ? prefix + "0".repeat(missing) + body
                : " ".repeat(missing) + prefix + body;
    return Character.isUpperCase(piece.letter) ? text.toUpperCase(Locale.ROOT) : text;
  }
}
