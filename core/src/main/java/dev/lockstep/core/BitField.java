package dev.lockstep.core;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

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
    ByteBuffer digits = ByteBuffer.allocate(word.length * Long.SIZE);
    for (int i = 0; i < bits; i += Byte.SIZE) {
      long eight = word[i / Long.SIZE] << i >>> -Byte.SIZE;
      // The product has a shifted copy of the eight bits in each byte, and no two copies overlap.
      long spread = ((eight * 0x8040201008040201L) >>> 7) & 0x0101010101010101L;
      digits.putLong(Long.reverseBytes(spread) | 0x3030303030303030L);
    }
    return new String(digits.array(), 0, bits, StandardCharsets.ISO_8859_1);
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
