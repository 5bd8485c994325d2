package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.arith.DotProduct;
import dev.lockstep.mncore2.isa.Chip;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loop of {@link MatrixProduct}, which {@link Hot} copies. */
final class MatrixLoop implements MatrixProduct.Loop {
  private static final MatrixProduct.@Nullable Spec FIXED =
      Hot.specification(MethodHandles.lookup(), MatrixProduct.Spec.class);

  private final MatrixProduct.Spec given;

  MatrixLoop(MatrixProduct.Spec given) {
    this.given = given;
  }

  private MatrixProduct.Spec spec() {
    return FIXED == null ? given : FIXED;
  }

  @Override
  public boolean multiply(MatrixProduct.Operands operands, int firstRow, int endRow) {
    DotProduct product = spec().product();
    int mabs = operands.result()[0].length / Chip.PES_PER_MAB;
    int rowsPerPe = spec().size() / Chip.PES_PER_MAB;
    long[] row = new long[product.length()];
    long[][] vectors = new long[Chip.CYCLES][product.length()];
    int[] vectorExponents = new int[Chip.CYCLES];
    boolean wellFormed = true;
    for (int mab = 0; mab < mabs; mab++) {
      for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
        vectorExponents[cycle] = block(operands.vector(), Bus.index(cycle, 0), mab, vectors[cycle]);
      }
      for (int i = 0; i < spec().size(); i++) {
        boolean multiplied = i >= firstRow && i < endRow;
        int rowExponent = multiplied ? block(operands.matrix(), 2 * i, mab, row) : 0;
        int lane = i / rowsPerPe * mabs + mab;
        for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
          int word = Bus.index(cycle, i % rowsPerPe);
          int vectorExponent = multiplied ? vectorExponents[cycle] : 0;
          if (Math.min(rowExponent, vectorExponent) == DotProduct.MALFORMED) {
            wellFormed = false;
            store(operands.malformed(), word, lane, -1);
            store(operands.result(), word, lane, 0);
          } else {
            long c = addend(operands.addend(), word, lane);
            store(
                operands.result(),
                word,
                lane,
                product.apply(
                    row, rowExponent, vectors[cycle], vectorExponent, c, spec().result()));
          }
        }
      }
    }
    return wellFormed;
  }

  /** Collects a block from the long words of a MAB's four PEs, and returns its exponent. */
  private int block(int[][] words, int high, int mab, long[] block) {
    DotProduct product = spec().product();
    int perPe = product.length() / Chip.PES_PER_MAB;
    int mabs = words[high].length / Chip.PES_PER_MAB;
    for (int pe = 0; pe < Chip.PES_PER_MAB; pe++) {
      long longWord = Kernel.join(words[high][pe * mabs + mab], words[high + 1][pe * mabs + mab]);
      for (int i = 0; i < perPe; i++) {
        block[pe * perPe + i] = longWord >> (Long.SIZE - (i + 1) * product.format().bits());
      }
    }
    return product.blockExponent(block);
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
