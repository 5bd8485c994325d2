package dev.lockstep.mncore2.isa;

import java.util.List;

/** The levels of the chip from the top, as the debug statements select them: {@code n0c1b2m3p0}. */
public enum Level {
  GROUP('n', Chip.GROUPS),
  L2B('c', Chip.L2BS_PER_GROUP),
  L1B('b', Chip.L1BS_PER_L2B),
  MAB('m', Chip.MABS_PER_L1B),
  PE('p', Chip.PES_PER_MAB);

  public static final List<Level> ALL = List.of(values());

  private final char letter;
  private final int count;

  Level(char letter, int count) {
    this.letter = letter;
    this.count = count;
  }

  public char letter() {
    return letter;
  }

  /** Returns how many units of this level one unit of the level above holds. */
  public int count() {
    return count;
  }

  /** Returns how many units of this level the chip has. */
  public int units() {
    return this == GROUP ? count : count * ALL.get(ordinal() - 1).units();
  }

  /** Spells the selectors of a unit of this level, given its number over the whole chip. */
  public String describe(int unit) {
    String above = this == GROUP ? "" : ALL.get(ordinal() - 1).describe(unit / count);
    return above + letter + unit % count;
  }
}
