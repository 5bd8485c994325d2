package dev.lockstep.targets.mncore2.chip.move;

import java.util.Arrays;

/**
 * A layout in DRAM: the address is a base plus a stride for each digit that is set.
 *
 * @param slots the contents of the lane's and the group's slots; the others hold {@link Slot#ZERO}
 * @param strides in long words, by digit; 0 for a digit that is not in the address
 */
public record Dram(int[] slots, int base, int[] strides) implements Place {
  /** An MV starts at a multiple of this. */
  public static final int ALIGNMENT = 16;

  @Override
  public int at(int slot) {
    return slots[slot];
  }

  @Override
  public long digits() {
    long digits = Digits.of(slots);
    for (int digit = 0; digit < strides.length; digit++) {
      digits |= strides[digit] == 0 ? 0 : Digits.of(digit);
    }
    return digits;
  }

  /** Returns what a bit of the offset from an aligned address holds. */
  public int position(int bit) {
    for (int digit = 0; digit < strides.length; digit++) {
      if (strides[digit] == 1 << bit) {
        return digit;
      }
    }
    return (((base % ALIGNMENT) >> bit) & 1) == 0 ? Slot.ZERO : Slot.ONE;
  }

  /** Tells whether every digit either is a bit of an aligned run, or leads to another such run. */
  public boolean isAligned() {
    int taken = base % ALIGNMENT;
    for (int stride : strides) {
      if (stride % ALIGNMENT != 0) {
        if (Integer.bitCount(stride) != 1 || (taken & stride) != 0) {
          return false;
        }
        taken |= stride;
      }
    }
    return true;
  }

  int address(long point) {
    int address = base;
    for (int digit : Digits.list(point)) {
      address += digit < strides.length ? strides[digit] : 0;
    }
    return address;
  }

  @Override
  public Dram fix(long digits, long point) {
    int[] fixed = slots.clone();
    Arrays.setAll(fixed, slot -> Slot.fix(slots[slot], digits, point));
    int[] left = strides.clone();
    Arrays.setAll(left, digit -> Digits.has(digits, digit) ? 0 : strides[digit]);
    return new Dram(fixed, address(point & digits), left);
  }

  /** Returns the layout without the part of its base that no plan depends on. */
  Dram shape() {
    return new Dram(slots, base % ALIGNMENT, strides);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Dram dram
        && base == dram.base
        && Arrays.equals(slots, dram.slots)
        && Arrays.equals(strides, dram.strides);
  }

  @Override
  public int hashCode() {
    return (Arrays.hashCode(slots) * 31 + Arrays.hashCode(strides)) * 31 + base;
  }
}
