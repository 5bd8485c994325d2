package dev.lockstep.core;

/**
 * A field of at most 31 bits in a machine word of any length. The word is an array of longs, and
 * position 0 is the most significant bit of the first.
 */
public record BitField(int position, int width) {
  /** Returns an all-zero word with room for {@code bits} bits. */
  public static long[] newWord(int bits) {
    return new long[Math.ceilDiv(bits, Long.SIZE)];
  }

  /** Writes the first {@code bits} bits of a word as the characters 0 and 1. */
  public static String toBinary(long[] word, int bits) {
    char[] digits = new char[bits];
    for (int i = 0; i < bits; i++) {
      digits[i] = word[i / Long.SIZE] << i < 0 ? '1' : '0';
    }
    return new String(digits);
  }

  /** Returns the field's value as the characters 0 and 1. */
  public String digits(long[] word) {
    return Integer.toBinaryString(get(word) | (1 << width)).substring(1);
  }

  public int get(long[] word) {
    int index = position / Long.SIZE;
    int offset = position % Long.SIZE;
    long leading = word[index] << offset;
    if (offset + width > Long.SIZE) {
      leading |= word[index + 1] >>> -offset;
    }
    return (int) (leading >>> -width);
  }

  /** Stores a value, which must fit. */
  public void set(long[] word, int value) {
    if ((value >>> width) != 0) {
      throw new IllegalArgumentException(value + " does not fit " + this);
    }
    int index = position / Long.SIZE;
    int offset = position % Long.SIZE;
    long change = (long) (value ^ get(word)) << -width;
    word[index] ^= change >>> offset;
    if (offset + width > Long.SIZE) {
      word[index + 1] ^= change << -offset;
    }
  }
}
