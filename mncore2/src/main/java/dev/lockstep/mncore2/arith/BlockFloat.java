package dev.lockstep.mncore2.arith;

import dev.lockstep.mncore2.isa.Precision;

/**
 * Conversion of a block of floats to one common exponent. A converted value has no hidden bit: the
 * top bit of its mantissa stands for 1.
 *
 * @param droppedBits the low mantissa bits that a pseudo-single leaves 0, or the high ones that a
 *     half does
 * @param extended whether a tiny half gets exponent 0 and six more places of precision
 */
public record BlockFloat(FloatFormat format, int droppedBits, boolean extended) {
  /** How much smaller the exponent of an extended half is than its block's. */
  public static final int EXTENSION = 6;

  static final int PSEUDO_SINGLE_DROPPED_BITS = 5;

  /** Returns the conversion; only halves choose how many bits they drop. */
  public static BlockFloat of(Precision precision, int droppedBits, boolean extended) {
    int dropped = precision == Precision.PSEUDO_SINGLE ? PSEUDO_SINGLE_DROPPED_BITS : 0;
    return new BlockFloat(
        FloatFormat.of(precision), precision == Precision.HALF ? droppedBits : dropped, extended);
  }

  private int headroom() {
    return format.bits() == Short.SIZE ? droppedBits : 0;
  }

  /** Returns the exponent of a magnitude, plus one if rounding its kept bits could overflow. */
  private int exponentAfterRounding(long magnitude) {
    return (int) ((magnitude + (1L << droppedBits)) >>> format.mantissaBits());
  }

  /** Returns the common exponent of a block, given the largest magnitude in it. */
  public int blockExponent(long largest) {
    return format.exponent(largest) == 0
        ? 0
        : Math.min(exponentAfterRounding(largest) + headroom(), format.maxExponent());
  }

  public long convert(long value, int blockExponent) {
    int sign = format.sign(value);
    if (blockExponent == format.maxExponent()) {
      return format.infinity(sign);
    }
    // Masks in place of branches, since real data would take them at random.
    int rounded = exponentAfterRounding(format.magnitude(value));
    int tiny = extended ? (EXTENSION + headroom() - 1 - (blockExponent - rounded)) >> 31 : 0;
    int zeroBits = droppedBits - headroom();
    int places = blockExponent - format.exponent(value) + 1 + zeroBits - (tiny & EXTENSION);
    long significand = format.significand(value) & (-format.exponent(value) >> 31);
    long mantissa = FloatFormat.shiftRounding(significand, Math.min(places, 63)) << zeroBits;
    int vanished = extended ? (int) (mantissa - 1) >> 31 : 0;
    return format.pack(sign, blockExponent & ~(tiny | vanished), mantissa);
  }
}
