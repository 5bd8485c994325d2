package dev.lockstep.mncore2.check;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Unit;

/** The cells of values that have no address. Each bus has a cell for each word of each cycle. */
final class Wires {
  static final int COUNT = 256;

  private static final int BUS = Chip.CYCLES * Chip.BUS_WORDS;
  private static final int UNITS = Unit.ALL.size();

  /** What the units give in a step, one bus each. */
  static final Cells RESULTS = at(0, UNITS * BUS);

  static final Cells SENT = at(UNITS * BUS, BUS);
  static final Cells FLAGS = at((UNITS + 1) * BUS, Chip.CYCLES);

  /** All of the above, none of which outlasts its step. */
  static final Cells WITHIN_STEP = at(0, (UNITS + 2) * BUS);

  static final Cells FORWARDED = at((UNITS + 2) * BUS, UNITS * BUS);
  static final Cells TURNAROUND = at((2 * UNITS + 2) * BUS, BUS);

  /** The world outside the program: it gives the inputs, and wants all that it is given. */
  static final Cells OUTSIDE = at((2 * UNITS + 3) * BUS, 1);

  private Wires() {}

  private static Cells at(int address, int length) {
    return Cells.of(Space.WIRES, address, length);
  }

  /** Returns one cycle of a bus. */
  static Cells cycle(Cells bus, int cycle) {
    return bus.part(cycle * Chip.BUS_WORDS, (cycle + 1) * Chip.BUS_WORDS);
  }

  /** Returns one cycle of a unit's bus among {@link #RESULTS} or {@link #FORWARDED}. */
  static Cells cycle(Cells buses, Unit unit, int cycle) {
    return cycle(buses, unit.ordinal() * Chip.CYCLES + cycle);
  }
}
