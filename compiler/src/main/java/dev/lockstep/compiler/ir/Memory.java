package dev.lockstep.compiler.ir;

import org.jspecify.annotations.Nullable;

/**
 * A variable or a buffer. No two overlap.
 *
 * @param id its place in {@link Kernel#memories}
 * @param bytes its size, or {@link #AT_LAUNCH}
 * @param element the format of most of what it holds
 * @param contents what a constant holds
 */
public record Memory(
    int id, String name, Space space, long bytes, Cell element, byte @Nullable [] contents) {
  /** The size of a memory that is an argument. */
  public static final long AT_LAUNCH = -1;

  /** A pointer has its memory's id from this bit up. */
  public static final int ID_SHIFT = 40;

  /** All memories together, in which an offset is a pointer. Its id is that of the null pointer. */
  public static final Memory ANY = new Memory(0, "memory", Space.ANY, 0, Cell.I8, null);

  /**
   * The pointer to its first byte, in the middle of its id's span so that those just before it keep
   * the id.
   */
  public long address() {
    return id == 0 ? 0 : ((long) id << ID_SHIFT) + (1L << (ID_SHIFT - 1));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Memory memory && memory.id == id;
  }

  @Override
  public int hashCode() {
    return id;
  }
}
