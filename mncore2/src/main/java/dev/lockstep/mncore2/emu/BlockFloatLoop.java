package dev.lockstep.mncore2.emu;

import dev.lockstep.core.HiddenClasses;
import dev.lockstep.mncore2.arith.BlockFloat;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.Chip;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loop of {@link BlockFloatUnit}, which {@link Hot} copies. */
final class BlockFloatLoop implements BlockFloatUnit.Loop {
  private static final BlockFloatUnit.@Nullable Spec FIXED =
      HiddenClasses.constant(MethodHandles.lookup(), BlockFloatUnit.Spec.class);

  private final BlockFloatUnit.Spec given;

  BlockFloatLoop(BlockFloatUnit.Spec given) {
    this.given = given;
  }

  @Override
  public void convert(int[] high, int[] low, int[] resultHigh, int[] resultLow) {
    BlockFloatUnit.Spec spec = FIXED == null ? given : FIXED;
    BlockFloat conversion = spec.conversion();
    FloatFormat format = conversion.format();
    boolean doubles = format.bits() == Long.SIZE;
    int mabs = low.length / Chip.PES_PER_MAB;
    for (int mab = 0; mab < mabs; mab++) {
      long largestHigh = 0;
      long largestLow = 0;
      for (int pe = 0; pe < Chip.PES_PER_MAB; pe++) {
        int lane = pe * mabs + mab;
        long upper =
            doubles
                ? format.magnitude(Kernel.join(high[lane], low[lane]))
                : largest(format, high[lane]);
        largestHigh = larger(largestHigh, upper);
        largestLow = doubles ? 0 : larger(largestLow, largest(format, low[lane]));
      }
      long both = larger(largestHigh, largestLow);
      int exponentHigh = conversion.blockExponent(spec.blockPerWord() ? largestHigh : both);
      int exponentLow = conversion.blockExponent(spec.blockPerWord() ? largestLow : both);
      for (int pe = 0; pe < Chip.PES_PER_MAB; pe++) {
        int lane = pe * mabs + mab;
        if (doubles) {
          long value = conversion.convert(Kernel.join(high[lane], low[lane]), exponentHigh);
          resultHigh[lane] = (int) (value >>> Integer.SIZE);
          resultLow[lane] = (int) value;
        } else {
          resultHigh[lane] = convertWord(conversion, high[lane], exponentHigh);
          resultLow[lane] = convertWord(conversion, low[lane], exponentLow);
        }
      }
    }
  }

  /** Compares two magnitudes without a branch, which random data would defeat. */
  private static long larger(long x, long y) {
    return x - ((x - y) & ((x - y) >> 63));
  }

  private static long largest(FloatFormat format, int word) {
    long last = format.magnitude(word);
    return format.bits() == Short.SIZE ? larger(last, format.magnitude(word >> Short.SIZE)) : last;
  }

  private static int convertWord(BlockFloat conversion, int word, int exponent) {
    int last = (int) conversion.convert(word, exponent);
    return conversion.format().bits() == Short.SIZE
        ? ((int) conversion.convert(word >> Short.SIZE, exponent) << Short.SIZE) | last
        : last;
  }
}
