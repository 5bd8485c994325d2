package dev.lockstep.cli.kernel;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.run.Arguments;
import dev.lockstep.compiler.run.Buffers;
import dev.lockstep.core.FloatText;
import dev.lockstep.core.RawArray;
import dev.lockstep.core.Scalar;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.OptionalLong;

/** Reads the numbers, vectors and structs that are typed on a command line. */
final class Literal {
  private static final String INTEGER = "[-+]?(0x\\p{XDigit}+|[0-9]+)(ul?|l)?";
  private static final String SUFFIXED_FLOAT = "[-+]?([0-9.]+(e[-+]?[0-9]+)?|0x.*p[-+]?[0-9]+)f";

  /** Above this a double may not be the whole number that was typed. */
  private static final double EXACT_INTEGERS = 0x1p53;

  private Literal() {}

  static Number number(Parameter parameter, Scalar scalar, String text) {
    long number = parse(parameter, scalar, text);
    return scalar.isFloat() ? Double.valueOf(scalar.toDouble(number)) : scalar.toInteger(number);
  }

  /** Returns the array for a vector or a struct, from its numbers with commas between them. */
  static Object aggregate(Parameter parameter, Layout layout, String text) {
    String[] numbers = text.split(",", -1);
    if (numbers.length != layout.slots().size()) {
      throw Arguments.mistake(
          parameter,
          "takes "
              + layout.slots().size()
              + " numbers with commas between them, not `"
              + text
              + "`");
    }
    ByteBuffer bytes = ByteBuffer.allocate(layout.bytes()).order(LITTLE_ENDIAN);
    for (int i = 0; i < numbers.length; i++) {
      Layout.Slot slot = layout.slots().get(i);
      Scalar scalar = slot.type().scalar();
      RawArray.put(bytes.position(slot.offset()), scalar, parse(parameter, scalar, numbers[i]));
    }
    Object array = ArrayArgument.zeros(parameter, layout, new int[] {1}).array();
    Buffers.segment(array).copyFrom(MemorySegment.ofArray(bytes.array()));
    return array;
  }

  /** Returns a number as {@link Scalar} holds it. */
  private static long parse(Parameter parameter, Scalar scalar, String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    try {
      OptionalLong number =
          (!scalar.isFloat() && lower.matches(INTEGER))
              ? whole(scalar, lower)
              : real(scalar, lower);
      return number.orElseThrow(() -> Arguments.mistake(parameter, "cannot hold " + text));
    } catch (NumberFormatException _) {
      throw Arguments.mistake(parameter, "takes a number, not `" + text + "`");
    }
  }

  private static OptionalLong whole(Scalar scalar, String text) {
    BigInteger value =
        new BigInteger(text.replaceAll("0x|[ul]", ""), text.contains("0x") ? 16 : 10);
    return scalar.holds(value) ? OptionalLong.of(value.longValue()) : OptionalLong.empty();
  }

  private static OptionalLong real(Scalar scalar, String text) {
    String digits = text.matches(SUFFIXED_FLOAT) ? text.substring(0, text.length() - 1) : text;
    double value =
        scalar == Scalar.FLOAT32 ? FloatText.parseSingle(digits) : FloatText.parse(digits);
    boolean tooLarge =
        scalar.isFloat()
            ? (Double.isInfinite(value) && !text.contains("inf"))
            : Math.abs(value) >= EXACT_INTEGERS;
    return tooLarge
        ? OptionalLong.empty()
        : scalar.convert(Scalar.FLOAT64, Double.doubleToRawLongBits(value));
  }
}
