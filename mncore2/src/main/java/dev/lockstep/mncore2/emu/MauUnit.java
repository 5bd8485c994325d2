package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import java.util.List;
import java.util.function.Function;

/** The MAUs of one L2B: the inputs' modifiers, the choice of datapath, and the flags. */
final class MauUnit {
  private static final List<Kernel> NOT_NEGATIVE =
      List.of(notNegative(Long.SIZE), notNegative(Integer.SIZE), notNegative(Short.SIZE));
  private static final Kernel BOTH_NOT_NEGATIVE =
      new Kernel(Integer.SIZE, (x, y) -> ((~x >> 63) << 16) | (~y >>> 48));

  private final Rows rows;
  private final VectorUnit vector;
  private final MatrixProduct product;

  MauUnit(Rows rows, MatrixRegister matrix) {
    this.rows = rows;
    this.vector = new VectorUnit(rows);
    this.product = new MatrixProduct(rows, matrix);
  }

  private static Kernel notNegative(int bits) {
    return new Kernel(bits, (x, _) -> ~x >> 63);
  }

  /** Returns the format of each result. */
  static FloatFormat resultFormat(Step.Mau mau) {
    if (mau.precision() == Precision.DOUBLE) {
      return mau.narrow() ? FloatFormat.SINGLE : FloatFormat.DOUBLE;
    }
    return mau.narrow() ? FloatFormat.HALF : FloatFormat.SINGLE;
  }

  /** Returns how many results a PE gets in a cycle. */
  static int results(Step.Mau mau) {
    return Long.SIZE / mau.precision().bits();
  }

  /** Tells whether a PE gets a product; doubles have multipliers for two PEs of four. */
  static boolean multiplies(Step.Mau mau, int pe) {
    return mau.precision() != Precision.DOUBLE || mau.lowerPes() == (pe >= Chip.PES_PER_MAB / 2);
  }

  Bus value(Step.Mau mau, Function<Input, Bus> inputs) {
    Precision precision = mau.precision();
    Bus a = Conversions.factor(rows, inputs.apply(mau.a().input()), mau.a(), precision);
    Bus b =
        mau.b() == null
            ? null
            : Conversions.factor(rows, inputs.apply(mau.b().input()), mau.b(), precision);
    Bus c =
        mau.c() == null
            ? null
            : Conversions.addend(rows, inputs.apply(mau.c().input()), mau.c(), precision);
    // Both datapaths give one result a word, or a double in two.
    Bus result =
        mau.plane() == null ? vector.fma(mau, a, b, c) : product.fma(mau, mau.plane(), a, c);
    if (mau.narrow() && precision != Precision.DOUBLE) {
      Bus.Undefined fault = result.fault;
      result = Conversions.pack(rows, result, Conversions.LOW_HALVES, results(mau));
      if (fault != null) {
        Bus lanes =
            Conversions.pack(rows, new Bus(fault.lanes()), Conversions.LOW_HALVES, results(mau));
        result = new Bus(result.words, new Bus.Undefined(fault.cause(), lanes.words));
      }
    }
    return result.inheriting(a).inheriting(b).inheriting(c);
  }

  /** Returns the inverted signs of the results in the upper long word. Unused flags are off. */
  Bus flags(Step.Mau mau, Bus result) {
    int bits = resultFormat(mau).bits();
    if (bits * results(mau) > Long.SIZE) {
      return Conversions.pack(rows, result, BOTH_NOT_NEGATIVE, Chip.BUS_WORDS);
    }
    Kernel kernel = NOT_NEGATIVE.get(Integer.numberOfTrailingZeros(Long.SIZE / bits));
    Bus flags = kernel.apply(rows, result, result);
    for (int cycle = 0; bits * results(mau) < Long.SIZE && cycle < Chip.CYCLES; cycle++) {
      flags.words[Bus.index(cycle, 1)] = rows.zero();
    }
    return flags;
  }
}
