package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.BlockFloat;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import org.jspecify.annotations.Nullable;

/** The ALU's conversions to block floats, which work across the four PEs of a MAB. */
final class BlockFloatUnit {
  /** Converts one long word of every PE. The rows vary over the PE. */
  interface Loop {
    void convert(int[] high, int[] low, int[] resultHigh, int[] resultLow);
  }

  /** Singles form two blocks, one of the PEs' first words and one of their second. */
  record Spec(BlockFloat conversion, boolean blockPerWord) {}

  private static final int VARIANTS = 16;
  private static final LazyTable<Hot<Loop>> LOOPS =
      new LazyTable<>(Precision.ALL.size() * VARIANTS);

  private final Rows rows;
  private @Nullable HostBlockFloat host;

  BlockFloatUnit(Rows rows) {
    this.rows = rows;
  }

  private HostBlockFloat host() {
    if (host == null) {
      host = new HostBlockFloat();
    }
    return host;
  }

  Bus convert(Step.Alu alu, Bus x) {
    Hot<Loop> hot = loop(alu);
    int words = alu.precision() == Precision.HALF ? Chip.BUS_WORDS : 2;
    Row[] result = Bus.filled(rows.zero());
    for (int high = 0; high < Bus.SIZE; high += 2) {
      if (high % Chip.BUS_WORDS < words) {
        int shape = x.words[high].shape | x.words[high + 1].shape | Shape.PE;
        result[high] = rows.make(shape);
        result[high + 1] = rows.make(shape);
        int[] first = rows.lanes(x.words[high], shape);
        int[] second = rows.lanes(x.words[high + 1], shape);
        boolean done =
            shape == Shape.FULL
                && hot.isHot()
                && alu.precision().bits() == Integer.SIZE
                && host()
                    .convert(spec(alu), first, second, result[high].lanes, result[high + 1].lanes);
        if (!done) {
          hot.loops(2 * first.length)
              .convert(first, second, result[high].lanes, result[high + 1].lanes);
        }
      }
    }
    return new Bus(result).inheriting(x);
  }

  private static Hot<Loop> loop(Step.Alu alu) {
    boolean extended = alu.op() == AluOp.EXTENDED_BLOCK_FLOAT;
    int index = alu.precision().ordinal() * VARIANTS + alu.constant() * 2 + (extended ? 1 : 0);
    Hot<Loop> hot = LOOPS.get(index);
    if (hot != null) {
      return hot;
    }
    Spec spec = spec(alu);
    return LOOPS.put(index, new Hot<>(Loop.class, new BlockFloatLoop(spec), spec));
  }

  private static Spec spec(Step.Alu alu) {
    return new Spec(
        BlockFloat.of(alu.precision(), alu.constant(), alu.op() == AluOp.EXTENDED_BLOCK_FLOAT),
        alu.precision() == Precision.SINGLE);
  }
}
