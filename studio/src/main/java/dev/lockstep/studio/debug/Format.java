package dev.lockstep.studio.debug;

import dev.lockstep.core.FloatText;
import dev.lockstep.core.Scalar;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A way to read the bits of a lane.
 *
 * @param type the kind of number that it is the machine's form of, if any
 */
public record Format(
    String name,
    int bits,
    @Nullable Scalar type,
    LongFunction<String> text,
    LongToDoubleFunction value) {
  public static final Format HEX = hex("");
  private static final Format PREFIXED = hex("0x");

  /** Guesses from the bits: a small integer, a float of an everyday size, or else hex. */
  public static final Format AUTO =
      new Format(
          "auto",
          Integer.SIZE,
          null,
          lane -> guess(lane).text.apply(lane),
          lane -> guess(lane).value.applyAsDouble(lane));

  private static final Format SINGLE =
      floats("float32", Scalar.FLOAT32, Integer.SIZE, bits -> Float.intBitsToFloat((int) bits));
  private static final Format INTEGER = integer(Scalar.INT32);
  private static final int SMALL = 1 << 24;
  private static final int EVERYDAY_EXPONENT = 40;

  /** The formats of a machine with 32-bit words and IEEE floats. */
  public static final List<Format> WORDS =
      Stream.concat(
              Stream.of(
                  AUTO,
                  SINGLE,
                  floats("float16", Scalar.FLOAT16, 16, bits -> Float.float16ToFloat((short) bits)),
                  HEX,
                  binary(Integer.SIZE)),
              integers(Integer.SIZE))
          .toList();

  private static Format guess(long bits) {
    int exponent = Math.getExponent(Float.intBitsToFloat((int) bits));
    return Math.abs((long) (int) bits) < SMALL
        ? INTEGER
        : Math.abs(exponent) < EVERYDAY_EXPONENT ? SINGLE : PREFIXED;
  }

  private static Format hex(String prefix) {
    return new Format(
        "hex",
        Integer.SIZE,
        null,
        lane -> prefix + HexFormat.of().toHexDigits((int) lane),
        lane -> (double) lane);
  }

  public static Format binary(int bits) {
    return new Format(
        "binary",
        bits,
        null,
        lane -> Long.toBinaryString(lane | (1L << bits)).substring(1),
        lane -> (double) lane);
  }

  /** Floats are shown with the fewest digits that tell them apart, as singles if they fit. */
  public static Format floats(
      String name, @Nullable Scalar type, int bits, LongToDoubleFunction value) {
    return new Format(name, bits, type, lane -> floatText(value.applyAsDouble(lane), bits), value);
  }

  public static String floatText(double value, int bits) {
    return bits <= Integer.SIZE ? FloatText.shortestSingle(value) : FloatText.shortest(value);
  }

  public static Stream<Format> integers(int widest) {
    return Stream.of(Scalar.values())
        .filter(type -> !type.isFloat() && type.bits() <= widest)
        .map(Format::integer);
  }

  private static Format integer(Scalar type) {
    LongUnaryOperator extend =
        lane -> type.isSigned() ? (lane << -type.bits()) >> -type.bits() : lane;
    return new Format(
        type.name().toLowerCase(Locale.ROOT),
        type.bits(),
        type,
        lane -> type.show(extend.applyAsLong(lane)),
        lane -> type.toDouble(extend.applyAsLong(lane)));
  }

  /** Returns a lane of a word of some width. Lane 0 is the most significant. */
  long lane(long word, int width, int lane) {
    return (word >>> (width - (lane + 1) * bits)) & (-1L >>> -bits);
  }
}
