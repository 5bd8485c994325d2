package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.compiler.schedule.Journal;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.Arrays;

/**
 * The free cells of one memory. Each slot knows the time from which it stays free, so values can be
 * placed out of the order of their times.
 */
final class Pool {
  static final int NONE = -1;

  private static final int TAKEN = Integer.MAX_VALUE;
  private static final int CURSOR = 0;
  private static final int HELD = 1;

  private final int slotWords;

  /** The addresses of the slots, in order. */
  private final int[] addresses;

  private final Journal.Table freeFrom;
  private final Journal.Table state;
  private int lastFreeFrom;

  Pool(Memory memory, Scratch free, Journal journal) {
    boolean masks = memory == Memory.MASK_REGISTER;
    slotWords = masks ? 1 : 2 * Chip.CYCLES;
    int end = masks ? Step.Mask.FIRST_PATTERN : memory.size();
    int[] found = new int[end / slotWords];
    int count = 0;
    for (int address = masks ? 1 : 0; address < end; address += slotWords) {
      if (free.covers(memory, address, address + slotWords)) {
        found[count++] = address;
      }
    }
    addresses = Arrays.copyOf(found, count);
    freeFrom = journal.newTable();
    state = journal.newTable();
  }

  int capacity() {
    return addresses.length * slotWords;
  }

  /** Returns the words whose last use is not yet placed. */
  int held() {
    return state.getInt(HELD) * slotWords;
  }

  /** Takes consecutive words that are free from a time on, and returns their address or none. */
  int take(int words, int time) {
    int slots = Math.ceilDiv(words, slotWords);
    int slot = state.getInt(CURSOR);
    int run = 0;
    // Going round from the last one taken finds at once a slot that has long been free.
    for (int tried = 0; tried < addresses.length + slots - 1 && addresses.length > 0; tried++) {
      slot = slot < addresses.length ? slot : 0;
      boolean adjoins = slot > 0 && addresses[slot - 1] + slotWords == addresses[slot];
      run = freeFrom.get(slotKey(slot)) > time ? 0 : adjoins ? run + 1 : 1;
      slot++;
      if (run == slots) {
        lastFreeFrom = 0;
        for (int i = slot - slots; i < slot; i++) {
          lastFreeFrom = Math.max(lastFreeFrom, freeFrom.getInt(slotKey(i)));
          freeFrom.set(slotKey(i), TAKEN);
        }
        state.set(CURSOR, slot);
        state.set(HELD, state.get(HELD) + slots);
        return addresses[slot - slots];
      }
    }
    return NONE;
  }

  private int slotKey(int slot) {
    return addresses[slot] / slotWords;
  }

  /** Returns the time from which the words that were taken last had been free. */
  int lastFreeFrom() {
    return lastFreeFrom;
  }

  void give(int address, int words, int time) {
    int slots = Math.ceilDiv(words, slotWords);
    for (int i = 0; i < slots; i++) {
      freeFrom.set(address / slotWords + i, time);
    }
    state.set(HELD, state.get(HELD) - slots);
  }
}
