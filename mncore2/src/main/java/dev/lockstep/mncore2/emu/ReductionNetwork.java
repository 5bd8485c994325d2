package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.Reducer;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Reduction;

/** One stage of the reductions that L1BM, L2BM and MV transfers share, on arrays of long words. */
final class ReductionNetwork {
  /** See {@link ReductionNetwork#fold}. */
  interface Loop {
    void fold(long[] values, int groups, int run);
  }

  /** For each precision: fan-ins of 2, 4 and 8, each with and without narrowing. */
  private static final int FORMS = 6;

  private static final int VARIANTS = FORMS * Precision.ALL.size();
  private static final LazyTable<Hot<Loop>> LOOPS =
      new LazyTable<>(Reduction.Op.values().length * VARIANTS);

  private static final ThreadLocal<HostSum> HOST = ThreadLocal.withInitial(HostSum::new);

  private ReductionNetwork() {}

  /**
   * Reduces in place. The values are {@code groups} times {@code fanIn} runs of {@code run} long
   * words, and each group's runs become one. A narrowed lane keeps its place, in the low bits.
   */
  static void fold(
      Reduction reduction, boolean narrow, long[] values, int groups, int fanIn, int run) {
    int index =
        reduction.op().ordinal() * VARIANTS
            + reduction.precision().ordinal() * FORMS
            + fanIn / 4 * 2
            + (narrow ? 1 : 0);
    Hot<Loop> hot = LOOPS.get(index);
    if (hot == null) {
      Reducer reducer = Reducer.of(reduction, fanIn, narrow);
      hot = LOOPS.put(index, new Hot<>(Loop.class, new ReductionLoop(reducer), reducer));
    }
    Loop exact = hot.loops(groups * fanIn * run);
    boolean singleSum =
        reduction.op() == Reduction.Op.FLOAT_ADD && reduction.precision() == Precision.SINGLE;
    if (singleSum && !narrow && hot.isHot() && groups * run >= HostFma.MIN_LANES) {
      HOST.get().fold(Reducer.of(reduction, fanIn, false), values, groups, run);
    } else {
      exact.fold(values, groups, run);
    }
  }
}
