package dev.lockstep.mncore2.judge;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.FloatText;
import dev.lockstep.mncore2.tensor.ElementType;
import java.util.Arrays;

/** Reads the values in a testcase's comments, which are Python literals. */
final class Literals {
  private Literals() {}

  /** Reads a list of numbers, or a string, which must be all that the cursor covers. */
  static long[] values(Cursor in, ElementType type) {
    long[] values = new long[Long.SIZE / type.bits()];
    int count = 0;
    boolean text = type.kind() == ElementType.Kind.TEXT;
    char close = !text ? ']' : in.peek() == '\'' ? '\'' : '"';
    in.expect(text ? close : '[');
    while (!in.accept(close)) {
      int start = in.position();
      long value = text ? character(in) : number(in, type);
      if (count == values.length) {
        throw in.error(
            start, "testcase", "a long word holds " + count + " of type " + type.spelling());
      }
      values[count++] = value;
      if (!text && in.peek() != close) {
        in.expect(',');
        in.skipBlanks();
      }
    }
    in.expectEnd("the values");
    return count == values.length ? values : Arrays.copyOf(values, count);
  }

  private static long number(Cursor in, ElementType type) {
    if (type.kind() == ElementType.Kind.FLOAT) {
      return Double.doubleToRawLongBits(real(in));
    }
    int start = in.position();
    boolean negative = in.accept('-');
    long magnitude = in.digits(10, "an integer");
    long value = negative ? -magnitude : magnitude;
    boolean signed = type.kind() == ElementType.Kind.SIGNED;
    boolean signFits = signed ? value == 0 || (value < 0) == negative : !negative;
    if (!signFits || type.decode(value << -type.bits(), 0) != value) {
      throw in.error(start, "testcase", in.since(start) + " does not fit type " + type.spelling());
    }
    return value;
  }

  static double real(Cursor in) {
    int start = in.position();
    String literal = in.until(",] \t");
    try {
      double value = FloatText.parse(literal);
      if (!Double.isNaN(value)) {
        return value;
      }
    } catch (NumberFormatException _) {
      // Reported below, as a NaN is.
    }
    throw in.error(start, "testcase", "expected a number");
  }

  private static long character(Cursor in) {
    int start = in.position();
    if (in.atEnd()) {
      throw in.error(start, "testcase", "the string does not end");
    }
    char c = in.next();
    if (c != '\\') {
      return c;
    }
    if (in.accept('x')) {
      return in.hexByte(start, "`\\x` takes two hex digits");
    }
    int escape = "ntr0\\'\"".indexOf(in.next());
    if (escape < 0) {
      throw in.error(start, "testcase", "unknown escape `" + in.since(start) + "`");
    }
    return "\n\t\r\0\\'\"".charAt(escape);
  }
}
