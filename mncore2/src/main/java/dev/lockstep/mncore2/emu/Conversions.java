package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import java.util.List;

/** The changes of sign and precision that the units apply to whole buses. */
final class Conversions {
  private static final FloatFormat SINGLE = FloatFormat.SINGLE;
  private static final FloatFormat HALF = FloatFormat.HALF;

  /** Joins the low halves of two words. */
  static final Kernel LOW_HALVES = new Kernel(32, (x, y) -> ((int) x << 16) | ((int) y & 0xffff));

  /** Joins the high halves of two words. */
  static final Kernel HIGH_HALVES =
      new Kernel(32, (x, y) -> ((int) x & ~0xffff) | ((int) y >>> 16));

  private static final Kernel NARROW =
      new Kernel(32, (x, y) -> (FloatFormat.narrowInput(x) << 16) | FloatFormat.narrowInput(y));
  private static final Kernel WIDEN_SINGLE =
      new Kernel(64, (x, _) -> FloatFormat.DOUBLE.widenFrom(SINGLE, x >> 32, false));
  private static final List<Kernel> WIDEN_HALF =
      List.of(widenHalf(16, false), widenHalf(0, false), widenHalf(16, true), widenHalf(0, true));
  private static final Kernel FLIP_SIGN = new Kernel(32, (x, _) -> x ^ Integer.MIN_VALUE);
  private static final Kernel FLIP_SIGNS = new Kernel(32, (x, _) -> x ^ 0x8000_8000);

  private Conversions() {}

  private static Kernel widenHalf(int shift, boolean keepMantissa) {
    return new Kernel(32, (x, _) -> SINGLE.widenFrom(HALF, x >> shift, keepMantissa));
  }

  /** Rounds four singles to halves in the upper long word, as the input suffix {@code r} does. */
  static Bus narrow(Rows rows, Bus singles) {
    return pack(rows, singles, NARROW, Chip.BUS_WORDS);
  }

  /** Makes one word of each two of the first {@code words}, and zero of the rest. */
  static Bus pack(Rows rows, Bus bus, Kernel join, int words) {
    Row[] packed = Bus.filled(rows.zero());
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      for (int word = 0; word < words; word += 2) {
        packed[Bus.index(cycle, word / 2)] =
            join.apply(rows, bus.get(cycle, word), bus.get(cycle, word + 1));
      }
    }
    return new Bus(packed).inheriting(bus);
  }

  /** Widens the first {@code count} halves to singles. */
  static Bus widenHalves(Rows rows, Bus halves, int count, boolean keepMantissa) {
    Row[] singles = Bus.filled(rows.zero());
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      for (int word = 0; word < count; word++) {
        Row source = halves.get(cycle, word / 2);
        singles[Bus.index(cycle, word)] =
            WIDEN_HALF.get((keepMantissa ? 2 : 0) + word % 2).apply(rows, source, source);
      }
    }
    return new Bus(singles).inheriting(halves);
  }

  /** Applies the modifiers of a MAU factor or a matrix write. */
  static Bus factor(Rows rows, Bus bus, Step.Operand operand, Precision precision) {
    if (precision != Precision.HALF) {
      return addend(rows, bus, operand, precision);
    }
    Bus halves = operand.converted() ? narrow(rows, bus) : bus;
    return operand.negated() ? flip(rows, halves, FLIP_SIGNS, Chip.BUS_WORDS) : halves;
  }

  /** Applies the modifiers of the MAU's addend, which for halves is four singles. */
  static Bus addend(Rows rows, Bus bus, Step.Operand operand, Precision precision) {
    int count = Long.SIZE / precision.bits();
    Bus value = bus;
    if (operand.converted()) {
      value =
          count == 1 ? WIDEN_SINGLE.apply(rows, bus, bus) : widenHalves(rows, bus, count, false);
    }
    return operand.negated() ? flip(rows, value, FLIP_SIGN, count) : value;
  }

  private static Bus flip(Rows rows, Bus bus, Kernel flip, int words) {
    Row[] flipped = bus.words.clone();
    for (int i = 0; i < Bus.SIZE; i++) {
      if (i % Chip.BUS_WORDS < words) {
        flipped[i] = flip.apply(rows, flipped[i], flipped[i]);
      }
    }
    return new Bus(flipped).inheriting(bus);
  }
}
