package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Step;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The mask registers of one L2B. An entry is kept as one long word a cycle, in which each of the
 * four flags fills a half-word, so that masking is bitwise.
 */
final class MaskRegister {
  private static final Kernel AND = new Kernel(32, (x, y) -> x & y);
  private static final Kernel ANY = new Kernel(32, (x, y) -> (x | y | -(x | y)) >> 63);
  private static final List<Kernel> SPREAD =
      List.of(new Kernel(32, (x, _) -> x >> 63), new Kernel(32, (x, _) -> (x << 48) >> 63));

  private final Rows rows;
  private final Cells cells;

  MaskRegister(Rows rows) {
    this.rows = rows;
    this.cells = new Cells(rows, null);
  }

  void copyFrom(MaskRegister other, UnaryOperator<Row> take) {
    cells.copyFrom(other.cells, take);
  }

  /** Returns the first or second word of an entry's flags. */
  Row flags(int entry, int cycle, int word) {
    Step.Mask mask = new Step.Mask(entry, false);
    if (mask.isFixed()) {
      return mask.silences(cycle) ? rows.zero() : rows.ones();
    }
    return cells.get((entry * Chip.CYCLES + cycle) * 2 + word);
  }

  /** Returns one PE's four flags of a cycle, the first in the highest bit. */
  int flagsIn(int pe, int entry, int cycle) {
    int flags = 0;
    for (int word = 0; word < 2; word++) {
      int halves = flags(entry, cycle, word).valueIn(pe);
      flags = (flags << 2) | ((halves >> Short.SIZE) & 2) | (halves & 1);
    }
    return flags;
  }

  /**
   * Returns the bits of a bus that a mask lets through. A long-word mask does not govern the lower
   * long word, except that T is not written at all when every flag is off.
   */
  Row[] enables(Step.Mask mask, int words, boolean toT) {
    Row[] enables = Bus.filled(rows.ones());
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      for (int word = 0; word < words; word++) {
        Row flags = flags(mask.entry(), cycle, mask.doubleWidth() ? word / 2 : word % 2);
        if (mask.doubleWidth()) {
          flags = mask.isFixed() ? flags : SPREAD.get(word % 2).apply(rows, flags, flags);
        } else if (word >= 2 && !toT) {
          flags = rows.ones();
        } else if (word >= 2 && !mask.isFixed()) {
          flags = ANY.apply(rows, flags, flags(mask.entry(), cycle, 1 - word % 2));
        }
        enables[Bus.index(cycle, word)] = flags;
      }
    }
    return enables;
  }

  /** Returns the bits of a row that a row of {@link #enables} lets through. */
  Row and(Row value, Row enable) {
    if (enable == rows.ones() || enable == rows.zero()) {
      return enable == rows.ones() ? value : enable;
    }
    return AND.apply(rows, value, enable);
  }

  Bus flush(Bus bus, Step.Mask mask) {
    Row[] enables = enables(mask, Chip.BUS_WORDS, false);
    Bus.Undefined fault = bus.fault;
    return new Bus(
        and(bus.words, enables),
        fault == null ? null : new Bus.Undefined(fault.cause(), and(fault.lanes(), enables)));
  }

  private Row[] and(Row[] words, Row[] enables) {
    Row[] result = new Row[Bus.SIZE];
    for (int i = 0; i < Bus.SIZE; i++) {
      result[i] = and(words[i], enables[i]);
    }
    return result;
  }

  /**
   * Stores flags. Those that entry {@code gate} turns off become 0, and do not stay as they were.
   */
  void write(int entry, Bus flags, int gate) {
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      for (int word = 0; word < 2; word++) {
        Row gated = and(flags.get(cycle, word), flags(gate, cycle, word));
        cells.set((entry * Chip.CYCLES + cycle) * 2 + word, gated);
      }
    }
  }
}
