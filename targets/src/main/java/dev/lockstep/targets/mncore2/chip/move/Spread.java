package dev.lockstep.targets.mncore2.chip.move;

import dev.lockstep.mncore2.isa.Chip;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A layout in the PEs. Within a PE, any cell may have any address, so only the set of the local
 * digits matters, and which of them tells the two halves of a double long word apart.
 *
 * @param slots the content of each {@link Slot}
 * @param pair that digit, {@link #UNPAIRED} or {@link #FREE}
 */
public record Spread(int[] slots, long local, int pair) implements Place {
  /** The cells have addresses that put no two side by side. */
  public static final int UNPAIRED = -1;

  /** The cells have no addresses yet. */
  public static final int FREE = -2;

  /** Returns the layout in which every PE and lane has everything. */
  public static Spread everywhere(long digits) {
    int[] slots = new int[Slot.COUNT];
    Arrays.fill(slots, Slot.COPY);
    return new Spread(slots, digits, FREE);
  }

  @Override
  public int at(int slot) {
    return slots[slot];
  }

  @Override
  public long digits() {
    return local | Digits.of(slots);
  }

  /** Returns the number of cells in a PE. */
  public double cells() {
    return Digits.count(local);
  }

  /** Returns the number of instructions that read every cell once. */
  public double steps() {
    return Math.ceil(cells() / Chip.CYCLES);
  }

  /**
   * Returns the words in a cell. A number that needs the upper lane only takes no room below it.
   */
  public int width() {
    return slots[Slot.WORD] == Slot.ZERO ? 1 : 2;
  }

  /** Gives slots new contents. What they held becomes local, and a digit leaves its old slot. */
  public Spread with(int first, int... contents) {
    long moved = Digits.of(contents);
    int[] changed = copiesFor(moved);
    System.arraycopy(contents, 0, changed, first, contents.length);
    long left = digits() & ~Digits.of(changed);
    return new Spread(changed, left, Digits.has(moved, pair) ? UNPAIRED : pair);
  }

  /** Returns the layout with copies wherever this one has no digit. */
  public Spread copied() {
    return new Spread(
        IntStream.of(slots).map(content -> Math.max(content, Slot.COPY)).toArray(), local, pair);
  }

  private int[] copiesFor(long digits) {
    int[] changed = new int[slots.length];
    for (int slot = 0; slot < slots.length; slot++) {
      changed[slot] = Digits.has(digits, slots[slot]) ? Slot.COPY : slots[slot];
    }
    return changed;
  }

  /** Tells whether a digit is in more than one slot, which no plan provides for. */
  public boolean repeatsDigit() {
    return IntStream.of(slots).filter(content -> content >= 0).count()
        > Long.bitCount(Digits.of(slots));
  }

  public Spread paired(int digit) {
    return new Spread(slots, local, digit);
  }

  /** Returns how a tensor over only some of the digits must lie to be at hand wherever this is. */
  public Spread over(long digits) {
    int[] kept = copiesFor(~digits);
    return new Spread(kept, digits & ~Digits.of(kept), Digits.has(~digits, pair) ? FREE : pair);
  }

  @Override
  public Spread fix(long digits, long point) {
    if (digits == 0) {
      return this;
    }
    int[] fixed = slots.clone();
    Arrays.setAll(fixed, slot -> Slot.fix(slots[slot], digits, point));
    return new Spread(fixed, local & ~digits, Digits.has(digits, pair) ? UNPAIRED : pair);
  }

  /** Tells whether it will do for another layout of the same tensor, addresses apart. */
  public boolean serves(Spread wanted) {
    for (int slot = 0; slot < Slot.COUNT; slot++) {
      if (!Slot.serves(slots[slot], wanted.slots[slot])) {
        return false;
      }
    }
    return local == wanted.local;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Spread spread
        && local == spread.local
        && pair == spread.pair
        && Arrays.equals(slots, spread.slots);
  }

  @Override
  public int hashCode() {
    return (Arrays.hashCode(slots) * 31 + Long.hashCode(local)) * 31 + pair;
  }

  @Override
  public String toString() {
    return Arrays.toString(slots) + " local " + Arrays.toString(Digits.list(local));
  }
}
