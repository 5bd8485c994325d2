package dev.lockstep.compiler.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Variable;
import java.io.ByteArrayOutputStream;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers, characters and strings. */
final class Literals {
  private static final Pattern INTEGER =
      Pattern.compile("(0x\\p{XDigit}+|0b[01]+|\\d+)(u?l{0,2}|l{1,2}u)");
  private static final Pattern REAL =
      Pattern.compile(
          "((?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d+)?|0x(?:\\p{XDigit}+\\.?\\p{XDigit}*|\\.\\p{XDigit}+)p[-+]?\\d+)([fl]?)");
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:x(\\p{XDigit}{1,2})|([0-7]{1,3})|(u\\p{XDigit}{4}|.))");
  private static final String ESCAPE_LETTERS = "abfnrtve";
  private static final String ESCAPED = "\007\b\f\n\r\t\013\033";

  private Literals() {}

  static Expr number(Token token, boolean allLong) {
    String text = token.text().toLowerCase(Locale.ROOT);
    Matcher integer = INTEGER.matcher(text);
    if (integer.matches()) {
      return integer(
          token,
          integer.group(1),
          integer.group(2).contains("u"),
          allLong || integer.group(2).contains("l"));
    }
    Matcher real = REAL.matcher(text);
    if (!real.matches() || (!text.contains(".") && !text.contains("e") && !text.contains("p"))) {
      throw token.error("syntax", "invalid number '" + token.text() + "'");
    }
    return real.group(2).equals("f")
        ? new Expr.Literal(Basic.FLOAT, Type.F32.encode(Float.parseFloat(real.group(1))))
        : new Expr.Literal(Basic.DOUBLE, Type.F64.encode(Double.parseDouble(real.group(1))));
  }

  private static Expr integer(Token token, String digits, boolean unsigned, boolean isLong) {
    int radix =
        digits.startsWith("0x")
            ? 16
            : digits.startsWith("0b") ? 2 : digits.startsWith("0") ? 8 : 10;
    long value;
    try {
      value =
          Long.parseUnsignedLong((radix == 16 || radix == 2) ? digits.substring(2) : digits, radix);
    } catch (NumberFormatException _) {
      throw token.error(
          "syntax",
          (radix == 8 && digits.matches(".*[89].*"))
              ? "invalid digit in octal constant"
              : "integer literal is too large to be represented in any integer type");
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(value);
    boolean narrow =
        !isLong && bits <= ((unsigned || radix != 10) ? Integer.SIZE : Integer.SIZE - 1);
    Basic type =
        Basic.integer(
            narrow ? Integer.BYTES : Long.BYTES,
            !unsigned && bits < (narrow ? Integer.SIZE : Long.SIZE));
    return new Expr.Literal(type, type.cell().type().wrap(value));
  }

  static Expr character(Token token) {
    byte[] bytes = bytes(token);
    if (bytes.length != 1) {
      throw token.error("syntax", "a character constant has one byte");
    }
    return new Expr.Literal(Basic.INT, bytes[0]);
  }

  /** Reads strings that follow one another, as a constant array. */
  static Expr.Name string(Tokens in) {
    Token first = in.peek();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    while (in.peek().kind() == Token.Kind.STRING) {
      bytes.writeBytes(bytes(in.next()));
    }
    bytes.write(0);
    Variable array =
        new Variable(
            first,
            Qualified.plain(TypeParser.array(Basic.CHAR, bytes.size(), first)).in(Space.CONSTANT));
    array.setContents(bytes.toByteArray());
    return new Expr.Name(array, first);
  }

  /** Returns the text of an array of constant characters, or null for any other expression. */
  static @Nullable String text(Expr expr) {
    byte[] bytes =
        (expr instanceof Expr.Name name
                && expr.type() instanceof CType.Array
                && expr.type().cell() == Cell.I8)
            ? name.variable().contents()
            : null;
    return bytes == null ? null : new String(bytes, UTF_8).split("\0", 2)[0];
  }

  private static byte[] bytes(Token token) {
    String text = token.text().substring(1, token.text().length() - 1);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher escape = ESCAPE.matcher(text);
    int from = 0;
    for (; escape.find(); from = escape.end()) {
      bytes.writeBytes(text.substring(from, escape.start()).getBytes(UTF_8));
      String letter = escape.group(3);
      if (letter == null) {
        bytes.write(
            escape.group(1) != null
                ? Integer.parseInt(escape.group(1), 16)
                : Integer.parseInt(escape.group(2), 8));
      } else if (letter.startsWith("u") && letter.length() > 1) {
        bytes.writeBytes(
            Character.toString(Integer.parseInt(letter.substring(1), 16)).getBytes(UTF_8));
      } else {
        bytes.write(
            ESCAPE_LETTERS.contains(letter)
                ? ESCAPED.charAt(ESCAPE_LETTERS.indexOf(letter))
                : letter.charAt(0));
      }
    }
    bytes.writeBytes(text.substring(from).getBytes(UTF_8));
    return bytes.toByteArray();
  }
}
