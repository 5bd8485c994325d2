package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.LaneOp;
import dev.lockstep.mncore2.isa.Chip;

/** A lane function of one width, ready to run over rows. */
final class Kernel {
  /** The loops of a kernel. Inputs and outputs have one length. */
  interface Loops {
    /** For lanes of 16 or 32 bits. */
    void words(int[] x, int[] y, int[] z);

    void longWords(int[] xHigh, int[] xLow, int[] yHigh, int[] yLow, int[] zHigh, int[] zLow);
  }

  record Spec(LaneOp op, int bits) {}

  private final int bits;
  private final Hot<Loops> hot;

  Kernel(int bits, LaneOp op) {
    Spec spec = new Spec(op, bits);
    this.bits = bits;
    this.hot = new Hot<>(Loops.class, new KernelLoops(spec), spec);
  }

  /** Applies a kernel of 16 or 32 bits to one word. */
  Row apply(Rows rows, Row x, Row y) {
    int shape = x.shape | y.shape;
    Row z = rows.make(shape);
    hot.loops(z.lanes.length).words(rows.lanes(x, shape), rows.lanes(y, shape), z.lanes);
    return z;
  }

  /** Applies it to the upper long word of each cycle. The lower one is that of x. */
  Bus apply(Rows rows, Bus x, Bus y) {
    Row[] z = x.words.clone();
    for (int high = 0; high < Bus.SIZE; high += Chip.BUS_WORDS) {
      int low = high + 1;
      if (bits < Long.SIZE) {
        z[high] = apply(rows, x.words[high], y.words[high]);
        z[low] = apply(rows, x.words[low], y.words[low]);
        continue;
      }
      int shape =
          x.words[high].shape | x.words[low].shape | y.words[high].shape | y.words[low].shape;
      z[high] = rows.make(shape);
      z[low] = rows.make(shape);
      hot.loops(z[low].lanes.length)
          .longWords(
              rows.lanes(x.words[high], shape),
              rows.lanes(x.words[low], shape),
              rows.lanes(y.words[high], shape),
              rows.lanes(y.words[low], shape),
              z[high].lanes,
              z[low].lanes);
    }
    return new Bus(z).inheriting(x).inheriting(y);
  }

  static long join(int high, int low) {
    return ((long) high << Integer.SIZE) | (low & 0xffff_ffffL);
  }
}
