package dev.lockstep.imagine.emu;

import java.util.Arrays;

/** A stream: its words go to the clusters in turn. */
final class Words {
  /** The most words in an output stream. */
  static final int MOST = 1 << 26;

  private int[] words;
  private int length;
  private int position;

  Words(int[] words) {
    this.words = words;
    length = words.length;
  }

  /** Returns a stream that goes on by itself. The words are shared until it is written. */
  Words fork() {
    Words fork = new Words(words.length == length ? words : toArray());
    fork.position = position;
    return fork;
  }

  int length() {
    return length;
  }

  int remaining() {
    return length - position;
  }

  int get(int index) {
    return words[index];
  }

  int[] toArray() {
    return Arrays.copyOf(words, length);
  }

  void read(int[] into, int at, int count) {
    System.arraycopy(words, position, into, at, count);
    position += count;
  }

  void write(int[] from, int at, int count) {
    if (length + count > words.length) {
      words = Arrays.copyOf(words, Math.min(MOST, 2 * Integer.highestOneBit(length + count)));
    }
    System.arraycopy(from, at, words, length, count);
    length += count;
  }
}
