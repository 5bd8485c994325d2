package dev.lockstep.compiler.ir;

import dev.lockstep.core.Span;

/**
 * A place in memory, and the line that asks for it.
 *
 * @param offset from the start of the memory, in steps of {@code unit} bytes
 */
public record Access(
    Memory memory, Cell cell, Value offset, int unit, boolean isVolatile, Span span) {
  public Access(Memory memory, Cell cell, Value offset, Span span) {
    this(memory, cell, offset, 1, false, span);
  }

  /** Returns the same kind of access at another place. */
  public Access at(Memory other, Value otherOffset) {
    return new Access(other, cell, otherOffset, unit, isVolatile, span);
  }

  /** Returns the same access with an offset in steps of another size. */
  public Access indexed(Value index, int step) {
    return new Access(memory, cell, index, step, isVolatile, span);
  }

  public boolean isSameAs(Access other) {
    return memory.equals(other.memory)
        && cell == other.cell
        && offset == other.offset
        && unit == other.unit;
  }

  /**
   * Tells whether two places in one memory differ by a constant that keeps them from overlapping.
   */
  public boolean isApartFrom(Access other) {
    long distance = (offset.addend() - other.offset.addend()) * unit;
    return unit == other.unit
        && offset.withoutAddend() == other.offset.withoutAddend()
        && (distance >= other.cell.bytes() || -distance >= cell.bytes());
  }

  /** Tells whether the range of its offset lies inside a memory whose size is known. */
  public boolean isSurelyInside() {
    return memory.bytes() >= cell.bytes()
        && offset.range().isWithin(0, (memory.bytes() - cell.bytes()) / unit);
  }

  /** Returns how many offsets, from 0, keep it inside a memory of a size. */
  public long places(long bytes) {
    return Math.clamp(Math.floorDiv(bytes - cell.bytes(), unit) + 1, 0, Integer.MAX_VALUE);
  }

  /** Tells whether it is inside a memory of a size, when its offset has a value. */
  public boolean isInside(long at, long bytes) {
    return at >= 0 && at * unit <= bytes - cell.bytes();
  }
}
