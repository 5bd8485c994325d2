package dev.lockstep.mncore2.emu;

import dev.lockstep.core.HiddenClasses;
import dev.lockstep.mncore2.arith.DotProduct;
import dev.lockstep.mncore2.isa.Chip;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loop of {@link MatrixProduct}, which {@link Hot} copies. */
final class MatrixLoop implements MatrixProduct.Loop {
  private static final MatrixProduct.@Nullable Spec FIXED =
      HiddenClasses.constant(MethodHandles.lookup(), MatrixProduct.Spec.class);

  private final MatrixProduct.Spec given;

  MatrixLoop(MatrixProduct.Spec given) {
    this.given = given;
  }

  private MatrixProduct.Spec spec() {
    return FIXED == null ? given : FIXED;
  }

  @Override
  public boolean multiply(
      MatrixProduct.Operands operands, int[][] malformed, int firstRow, int endRow) {
    int mabs = operands.result()[0].length / Chip.PES_PER_MAB;
    int rowsPerPe = spec().size() / Chip.PES_PER_MAB;
    long[] longWords = new long[Chip.PES_PER_MAB];
    DotProduct.Block row = new DotProduct.Block();
    DotProduct.Block zero = new DotProduct.Block();
    DotProduct.Block[] vectors = new DotProduct.Block[Chip.CYCLES];
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      vectors[cycle] = new DotProduct.Block();
    }
    boolean wellFormed = true;
    for (int mab = 0; mab < mabs; mab++) {
      for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
        load(operands.vector(), Bus.index(cycle, 0), mab, longWords, vectors[cycle]);
      }
      for (int i = 0; i < spec().size(); i++) {
        boolean multiplied = i >= firstRow && i < endRow;
        if (multiplied) {
          load(operands.matrix(), 2 * i, mab, longWords, row);
        }
        int lane = i / rowsPerPe * mabs + mab;
        for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
          int word = Bus.index(cycle, i % rowsPerPe);
          DotProduct.Block left = multiplied ? row : zero;
          DotProduct.Block right = multiplied ? vectors[cycle] : zero;
          if (left.isMalformed() || right.isMalformed()) {
            wellFormed = false;
            store(malformed, word, lane, -1);
            store(operands.result(), word, lane, 0);
          } else {
            long c = addend(operands.addend(), word, lane);
            store(
                operands.result(),
                word,
                lane,
                spec().product().apply(left, right, c, spec().result()));
          }
        }
      }
    }
    return wellFormed;
  }

  private void load(int[][] words, int high, int mab, long[] longWords, DotProduct.Block block) {
    int mabs = words[high].length / Chip.PES_PER_MAB;
    for (int pe = 0; pe < Chip.PES_PER_MAB; pe++) {
      longWords[pe] = Kernel.join(words[high][pe * mabs + mab], words[high + 1][pe * mabs + mab]);
    }
    spec().product().load(longWords, block);
  }

  private boolean doubles() {
    return spec().product().format().bits() == Long.SIZE;
  }

  private long addend(int[][] words, int word, int lane) {
    return doubles() ? Kernel.join(words[word][lane], words[word + 1][lane]) : words[word][lane];
  }

  private void store(int[][] words, int word, int lane, long value) {
    if (doubles()) {
      long aligned = value << (Long.SIZE - spec().result().bits());
      words[word][lane] = (int) (aligned >>> Integer.SIZE);
      words[word + 1][lane] = (int) aligned;
    } else {
      words[word][lane] = (int) value;
    }
  }
}
