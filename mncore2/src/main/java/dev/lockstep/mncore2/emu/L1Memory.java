package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The eight L1BMs of one L2B. While they all hold the same, one copy stands for them. */
final class L1Memory {
  private static final int SIZE = Memory.L1BM.size();
  private static final int FIRST_SIZE = 512;

  private final @Nullable Noise noise;

  /** Indexed by address, then by L1B if they differ. It grows to the highest address used. */
  private long[] words = new long[0];

  private int copies;

  L1Memory(boolean share, @Nullable Noise noise) {
    this.noise = noise;
    this.copies = (share && noise == null) ? 1 : Chip.L1BS_PER_L2B;
  }

  void copyFrom(L1Memory other) {
    words = other.words.clone();
    copies = other.copies;
  }

  long bytes() {
    return (long) words.length * Long.BYTES;
  }

  /** Returns {@link Shape#L1B} if the L1BMs may differ. */
  int shape() {
    return copies == 1 ? Shape.UNIFORM : Shape.L1B;
  }

  /** Gives each L1B its own copy. */
  void separate() {
    if (copies == 1) {
      copies = Chip.L1BS_PER_L2B;
      long[] common = words;
      words = new long[common.length * copies];
      for (int i = 0; i < words.length; i++) {
        words[i] = common[i / Chip.L1BS_PER_L2B];
      }
    }
  }

  /**
   * Returns the storage, with room up to before {@code endAddress} or the end of the memory. Its
   * length is a power of two, so that masking an index wraps it as the memory does.
   */
  long[] storage(int endAddress) {
    int used = words.length;
    if (Math.min(endAddress, SIZE) * copies > used) {
      int size = Math.clamp(2L * Integer.highestOneBit(endAddress), FIRST_SIZE, SIZE);
      words = Arrays.copyOf(words, size * copies);
      for (int i = used; noise != null && i < words.length; i++) {
        words[i] = noise.at(i);
      }
    }
    return words;
  }

  /** Returns the place in {@link #storage} of a long word. */
  int index(int address, int l1b) {
    return (address & (SIZE - 1)) * copies + (l1b & (copies - 1));
  }

  long get(int address, int l1b) {
    return storage(address + 1)[index(address, l1b)];
  }

  /** Sets a long word in one L1B or, while they are not separate, in all. */
  void set(int address, int l1b, long value) {
    storage(address + 1)[index(address, l1b)] = value;
  }
}
