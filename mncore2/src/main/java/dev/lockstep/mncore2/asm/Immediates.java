package dev.lockstep.mncore2.asm;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.FloatText;
import dev.lockstep.core.InputException;
import dev.lockstep.mncore2.arith.FloatFormat;

/** Parses the payload of {@code imm}. */
final class Immediates {
  private Immediates() {}

  /** payload = ("f" | "h" | ["u"] ("i" | "s")) a quoted number. Short types fill both halves. */
  static int parse(Cursor in) {
    int start = in.position();
    boolean unsigned = in.accept('u');
    char type = in.next();
    if ((unsigned ? "is" : "isfh").indexOf(type) < 0 || !in.accept('"')) {
      in.token();
      throw in.error(start, "operand", "expected an immediate such as f\"1.5\" or i\"-3\"");
    }
    int bits = (type == 'f' || type == 'i') ? Integer.SIZE : Short.SIZE;
    int value = (type == 'f' || type == 'h') ? single(in) : integer(in, bits, unsigned);
    in.expect('"');
    in.expectBreak("an immediate");
    if (type == 'h') {
      value = (int) half(value);
    }
    return bits == Integer.SIZE ? value : (value << Short.SIZE) | (value & 0xffff);
  }

  /** Rounds as the MAU does, but keeps the sign of zero. */
  private static long half(int single) {
    return FloatFormat.HALF.roundFrom(FloatFormat.SINGLE, single)
        | FloatFormat.HALF.pack(FloatFormat.SINGLE.sign(single), 0, 0);
  }

  private static int integer(Cursor in, int bits, boolean unsigned) {
    int start = in.position();
    boolean negative = !unsigned && !in.accept('+') && in.accept('-');
    long magnitude = in.digits(in.radixPrefix(), "an integer");
    long limit = unsigned ? (1L << bits) - 1 : (1L << (bits - 1)) - (negative ? 0 : 1);
    if (Long.compareUnsigned(magnitude, limit) > 0) {
      String type = (unsigned ? "an unsigned " : "a signed ") + bits + "-bit integer";
      boolean fitsUnsigned = !negative && (magnitude >>> bits) == 0;
      throw new InputException(
          Diagnostic.error(in.span(start), "range", in.since(start) + " does not fit " + type)
              .withFix(fitsUnsigned ? "put `u` before the type letter" : null));
    }
    return (int) (negative ? -magnitude : magnitude);
  }

  /** Reads a float as C's strtof does, and returns its bits. */
  private static int single(Cursor in) {
    int start = in.position();
    try {
      return Float.floatToRawIntBits(FloatText.parseSingle(in.until("\" \t;")));
    } catch (NumberFormatException _) {
      throw in.error(start, "operand", "`" + in.since(start) + "` is not a floating-point number");
    }
  }
}
