package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.Datapath;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import org.jspecify.annotations.Nullable;

/** The MAU's element-wise multiply-add. */
final class VectorUnit {
  /** The exact multiply-add over rows of one length. */
  interface Loops {
    void singles(int[] a, int[] b, int[] c, int[] z, int from, int to);

    /** Each operand is a row of high words and one of low words. A single result is a high word. */
    void doubles(int[][] a, int[][] b, int[][] c, int[][] z, int from, int to);
  }

  record Spec(Datapath datapath, FloatFormat result) {}

  private static final LazyTable<Hot<Loops>> LOOPS = new LazyTable<>(2 * Precision.ALL.size());

  private final Rows rows;
  private @Nullable HostFma host;

  VectorUnit(Rows rows) {
    this.rows = rows;
  }

  /** Returns a times b plus c, where a missing b is 1 and a missing c is 0. */
  Bus fma(Step.Mau mau, Bus a, @Nullable Bus b, @Nullable Bus c) {
    Spec spec = new Spec(Datapath.vector(mau.precision()), MauUnit.resultFormat(mau));
    int index = mau.precision().ordinal() * 2 + (mau.narrow() ? 1 : 0);
    Hot<Loops> hot = LOOPS.get(index);
    if (hot == null) {
      hot = LOOPS.put(index, new Hot<>(Loops.class, new VectorLoops(spec), spec));
    }
    Bus x = widened(mau, a);
    Bus y = b == null ? one(spec.datapath().addend()) : widened(mau, b);
    Bus addend = c == null ? new Bus(Bus.filled(rows.zero())) : c;
    Row[] z = Bus.filled(rows.zero());
    for (int first = 0; first < Bus.SIZE; first += Chip.BUS_WORDS) {
      if (mau.precision() == Precision.DOUBLE) {
        doubles(mau, hot, new Bus[] {x, y, addend}, z, first);
        continue;
      }
      for (int i = first; i < first + MauUnit.results(mau); i++) {
        z[i] = singles(spec, hot, x.words[i], y.words[i], addend.words[i], b == null);
      }
    }
    return new Bus(z);
  }

  private Bus widened(Step.Mau mau, Bus factor) {
    return mau.precision() == Precision.HALF
        ? Conversions.widenHalves(rows, factor, Chip.BUS_WORDS, false)
        : factor;
  }

  private Bus one(FloatFormat format) {
    Row[] words =
        Bus.filled(rows.constant((int) (format.one() >>> (format.bits() - Integer.SIZE))));
    for (int i = 1; format.bits() == Long.SIZE && i < Bus.SIZE; i += 2) {
      words[i] = rows.zero();
    }
    return new Bus(words);
  }

  private Row singles(Spec spec, Hot<Loops> hot, Row a, Row b, Row c, boolean addsOnly) {
    int shape = a.shape | b.shape | c.shape;
    Row result = rows.make(shape);
    int[] x = rows.lanes(a, shape);
    int[] y = rows.lanes(b, shape);
    int[] addend = rows.lanes(c, shape);
    int[] z = result.lanes;
    Loops exact = hot.loops(z.length);
    if (z.length < HostFma.MIN_LANES || !hot.isHot()) {
      exact.singles(x, y, addend, z, 0, z.length);
      return result;
    }
    if (host == null) {
      host = new HostFma();
    }
    if (addsOnly) {
      host.add(x, addend, z);
    } else {
      host.fma(spec.datapath(), x, y, addend, z);
    }
    if (spec.result().bits() == Short.SIZE) {
      host.narrow(z);
    }
    for (int lane = host.nextDoubtful(0, z.length);
        lane >= 0;
        lane = host.nextDoubtful(lane + 1, z.length)) {
      exact.singles(x, y, addend, z, lane, lane + 1);
    }
    return result;
  }

  private void doubles(Step.Mau mau, Hot<Loops> hot, Bus[] inputs, Row[] z, int high) {
    boolean sided = mau.b() != null;
    int shape = sided ? Shape.PE : Shape.UNIFORM;
    for (Bus input : inputs) {
      shape |= input.words[high].shape | input.words[high + 1].shape;
    }
    int[][][] lanes = new int[inputs.length][][];
    for (int i = 0; i < inputs.length; i++) {
      Row[] words = inputs[i].words;
      lanes[i] = new int[][] {rows.lanes(words[high], shape), rows.lanes(words[high + 1], shape)};
    }
    z[high] = rows.make(shape);
    z[high + 1] = rows.make(shape);
    int[][] result = {z[high].lanes, z[high + 1].lanes};
    int count = Shape.lanes(shape);
    Loops loops = hot.loops(count);
    if (!sided) {
      loops.doubles(lanes[0], lanes[1], lanes[2], result, 0, count);
      return;
    }
    int[] zeros = rows.lanes(rows.zero(), shape);
    for (int half = 0; half < 2; half++) {
      int[][] a = MauUnit.multiplies(mau, 2 * half) ? lanes[0] : new int[][] {zeros, zeros};
      loops.doubles(a, lanes[1], lanes[2], result, half * count / 2, (half + 1) * count / 2);
    }
  }
}
