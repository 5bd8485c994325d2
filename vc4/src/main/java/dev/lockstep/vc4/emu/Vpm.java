package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.LANES;

/** The VPM's 64 rows of 16 words. A place in it is a number of bytes along the rows. */
final class Vpm {
  static final int ROWS = 64;
  static final int ROW_BYTES = LANES * Integer.BYTES;

  final int[] words = new int[ROWS * LANES];

  /** Returns a field of a setup word. */
  static int field(int setup, int highest, int lowest) {
    return (setup << ~highest) >>> (~highest + lowest);
  }

  /** Returns a field in which 0 stands for one more than the largest value. */
  static int count(int setup, int highest, int lowest) {
    int value = field(setup, highest, lowest);
    return value == 0 ? 2 << (highest - lowest) : value;
  }

  /** Returns the place that is a number of bytes down a column of words. */
  static int down(int column, int bytes) {
    return bytes / Integer.BYTES * ROW_BYTES + column * Integer.BYTES + bytes % Integer.BYTES;
  }

  /** Returns the aligned 1, 2 or 4 bytes at a place, without a sign. */
  int get(int place, int width) {
    return part(words[place / Integer.BYTES], place, width);
  }

  void set(int place, int width, int value) {
    words[place / Integer.BYTES] = withPart(words[place / Integer.BYTES], place, width, value);
  }

  /** Returns the bytes of a word that the low bits of an address pick. */
  static int part(int word, int address, int width) {
    return (word >>> (address * Byte.SIZE)) & mask(width);
  }

  static int withPart(int word, int address, int width, int value) {
    int shift = address * Byte.SIZE;
    return word ^ ((word ^ (value << shift)) & (mask(width) << shift));
  }

  private static int mask(int width) {
    return -1 >>> (-width * Byte.SIZE);
  }
}
