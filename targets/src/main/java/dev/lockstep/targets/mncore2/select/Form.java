package dev.lockstep.targets.mncore2.select;

import dev.lockstep.mncore2.arith.AluLanes;
import dev.lockstep.mncore2.arith.Datapath;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.arith.LaneOp;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Precision;
import org.jspecify.annotations.Nullable;

/** What a {@link Term} does with its inputs, all of which are long words. */
sealed interface Form {
  /** The operand with this number. */
  record Operand(int number) implements Form {}

  /** A long word of which only the bits in {@code care} matter. */
  record Constant(long bits, long care) implements Form {
    /** The usual hash of a long is 0 for all whose two words are equal, as most of these are. */
    @Override
    public int hashCode() {
      return Long.hashCode(bits * 0x9e3779b97f4a7c15L + care);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Constant that && bits == that.bits && care == that.care;
    }
  }

  /** The ALU's fixed input whose lanes have only their top bit set. */
  record TopBits(Precision precision) implements Form {}

  /** An operation of the ALU. */
  record Alu(AluOp op, Precision precision, boolean unsigned) implements Form {
    long value(long a, long b) {
      return lanes(AluLanes.value(op, precision, unsigned), precision, a, b);
    }

    long flags(long a, long b) {
      return lanes(AluLanes.flag(op, precision, unsigned), precision, a, b);
    }

    String mnemonic() {
      boolean isFloat = op.types() == AluOp.Types.FLOAT;
      return (unsigned ? "u" : "")
          + (isFloat ? precision.floatLetter() : precision.integerLetter())
          + op.mnemonic();
    }
  }

  /**
   * An operation of the MAU on the ports that it reads, in order.
   *
   * @param negated a bit for each input
   * @param widened a bit for each input that is in the next smaller format
   * @param narrow whether the result is rounded to the next smaller format
   */
  record Mau(MauOp op, Precision precision, int negated, int widened, boolean narrow)
      implements Form {
    /** Computes any form but those that read or write halves. */
    long value(long... inputs) {
      FloatFormat format = FloatFormat.of(precision);
      FloatFormat result = narrow ? FloatFormat.SINGLE : format;
      long word = 0;
      for (int shift = 0; shift < Long.SIZE; shift += format.bits()) {
        long a = port(inputs, 0, shift);
        long b = op.readsB() ? port(inputs, 1, shift) : format.one();
        long c = op.readsC() ? port(inputs, inputs.length - 1, shift) : 0;
        word |= Datapath.vector(precision).fma(a, b, c, result) << shift;
      }
      return narrow ? word << Integer.SIZE : word;
    }

    private long port(long[] inputs, int index, int shift) {
      FloatFormat format = FloatFormat.of(precision);
      long lane =
          (widened >> index & 1) == 0
              ? inputs[index] >>> shift
              : format.widenFrom(FloatFormat.SINGLE, inputs[index] >>> Integer.SIZE, false);
      return (negated >> index & 1) == 0 ? lane : lane ^ format.signBit();
    }

    long flags(long... inputs) {
      return lanes((x, _) -> ~x >> -1, precision, value(inputs), 0);
    }

    boolean touchesHalves() {
      return precision == Precision.HALF
          || (precision == Precision.SINGLE && (narrow || widened != 0));
    }
  }

  /** A mask: the flags of the first input, where the mask that is the second, if any, is on. */
  record Flags() implements Form {}

  /**
   * The second input where the first, a mask, is on, and the third elsewhere.
   *
   * @param number the format, if it is a float whose bits do not matter beyond its value
   */
  record Merge(@Nullable Precision number) implements Form {}

  /** Any one of its inputs, which are single operations. The packer chooses. */
  record Either() implements Form {}

  /** What an operand holds as many words further on as the input's low word says. */
  record Lookup(int number) implements Form {}

  private static long lanes(LaneOp op, Precision precision, long a, long b) {
    int spare = Long.SIZE - precision.bits();
    long word = 0;
    for (int above = 0; above < Long.SIZE; above += precision.bits()) {
      word |= (op.apply(a << above >> spare, b << above >> spare) << spare) >>> above;
    }
    return word;
  }
}
