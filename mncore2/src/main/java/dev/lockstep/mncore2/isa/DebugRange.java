package dev.lockstep.mncore2.isa;

/**
 * The cells that a {@code d get} or {@code d set} names: {@code count} accesses in each selected
 * unit.
 *
 * @param words the width of an access in 32-bit words
 * @param selectors for each level, the one unit meant or {@link #EVERY}
 */
public record DebugRange(Memory memory, int words, int address, int count, int[] selectors) {
  public static final int EVERY = -1;

  public int selector(Level level) {
    return selectors[level.ordinal()];
  }

  /** Returns the selected units of a level in order, numbered over the whole chip. */
  public int[] units(Level deepest) {
    int[] units = {0};
    for (int depth = 0; depth <= deepest.ordinal(); depth++) {
      int fanOut = Level.ALL.get(depth).count();
      int chosen = selectors[depth] == EVERY ? fanOut : 1;
      int[] below = new int[units.length * chosen];
      for (int i = 0; i < below.length; i++) {
        below[i] = units[i / chosen] * fanOut + Math.max(selectors[depth], i % chosen);
      }
      units = below;
    }
    return units;
  }

  /** Returns the address that a dump shows for an access. For T that is the cycle. */
  public int shownAddress(int index) {
    if (memory == Memory.T) {
      return index % Chip.CYCLES;
    }
    return (address + index * (Memory.DATA.contains(memory) ? words : 1)) % memory.size();
  }

  /** Returns the address of a word of an access to a PE memory, or of the long word holding it. */
  public int cell(int index, int word) {
    int shown = shownAddress(index);
    int cell;
    if (memory == Memory.T) {
      cell = shown * Chip.BUS_WORDS + word;
    } else if (memory.level() == Level.PE) {
      cell = (words > 1 ? shown & -2 : shown) + word;
    } else {
      cell = shown + word / 2 * L1Mode.SECOND_WORD_OFFSET;
    }
    return cell % memory.size();
  }

  /** Returns the first of the units that it selects, numbered over the whole chip. */
  public int firstUnit() {
    int unit = 0;
    for (int level = 0; level <= memory.level().ordinal(); level++) {
      unit = unit * Level.ALL.get(level).count() + Math.max(0, selectors[level]);
    }
    return unit;
  }
}
