package dev.lockstep.mncore2.emu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.mncore2.CornerFloats;
import dev.lockstep.mncore2.arith.BlockFloat;
import dev.lockstep.mncore2.arith.Datapath;
import dev.lockstep.mncore2.arith.DotProduct;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.arith.Reducer;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Reduction;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds each path that uses the host's floats to the lane methods, on values at all the edges. */
class HostPathsTest {
  private static final int LANES = Chip.PES_PER_L2B;
  private static final FloatFormat SINGLE = FloatFormat.SINGLE;

  private final Random random = new Random(1);

  private static int[] row(IntUnaryOperator lane) {
    return IntStream.range(0, LANES).map(lane).toArray();
  }

  private int factor(Precision precision) {
    FloatFormat format = FloatFormat.of(precision);
    long value = CornerFloats.any(random, format);
    return (int) (precision == Precision.HALF ? SINGLE.widenFrom(format, value, false) : value);
  }

  @ParameterizedTest
  @CsvSource({
    "SINGLE, false, false",
    "SINGLE, true, false",
    "SINGLE, false, true",
    "HALF, false, false",
    "HALF, true, true",
    "HALF, false, true"
  })
  void aSingleFmaIsRightOrInDoubt(Precision precision, boolean addsOnly, boolean narrow) {
    Datapath datapath = Datapath.vector(precision);
    HostFma host = new HostFma();
    int trusted = 0;
    for (int round = 0; round < 2000; round++) {
      int[] a = row(_ -> factor(precision));
      int[] b = row(_ -> addsOnly ? (int) SINGLE.one() : factor(precision));
      int[] c = row(i -> (int) CornerFloats.addend(random, SINGLE, a[i], b[i], 46));
      int[] z = new int[LANES];
      if (addsOnly) {
        host.add(a, c, z);
      } else {
        host.fma(datapath, a, b, c, z);
      }
      if (narrow) {
        host.narrow(z);
      }
      int[] exact =
          row(i -> (int) datapath.fma(a[i], b[i], c[i], narrow ? FloatFormat.HALF : SINGLE));
      trusted += LANES;
      for (int i = host.nextDoubtful(0, LANES); i >= 0; i = host.nextDoubtful(i + 1, LANES)) {
        z[i] = exact[i];
        trusted--;
      }
      assertThat(z).isEqualTo(exact);
    }
    assertThat(trusted).as("lanes of 2,000 rows that were not in doubt").isGreaterThan(800 * LANES);
  }

  @Test
  void aDoubleFmaIsRightOrInDoubt() {
    FloatFormat format = FloatFormat.DOUBLE;
    int trusted = 0;
    for (int i = 0; i < 1_000_000; i++) {
      long a = CornerFloats.any(random, format);
      long b = i % 4 == 0 ? format.one() : CornerFloats.any(random, format);
      long c = CornerFloats.addend(random, format, a, b, 95);
      long result = HostDoubleFma.fma(a, b, c);
      long exact = Datapath.VECTOR_DOUBLE.fma(a, b, c, format);
      trusted += result == exact ? 1 : 0;
      if (result != exact) {
        assertThat(result).as("%x * %x + %x", a, b, c).isEqualTo(HostDoubleFma.DOUBTFUL);
      }
    }
    assertThat(trusted).isGreaterThan(400_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 8})
  void aSumOfSinglesIsExact(int fanIn) {
    Reducer reducer =
        Reducer.of(new Reduction(Reduction.Op.FLOAT_ADD, Precision.SINGLE), fanIn, false);
    for (int round = 0; round < 300; round++) {
      int groups = 1 + random.nextInt(20);
      int run = 1 + random.nextInt(70);
      int around = random.nextInt(256);
      long[] values = new long[groups * fanIn * run];
      Arrays.setAll(
          values,
          _ ->
              Kernel.join(
                  factor(Precision.SINGLE),
                  (int) CornerFloats.withExponent(random, SINGLE, around - random.nextInt(30))));
      long[] exact = values.clone();
      new ReductionLoop(reducer).fold(exact, groups, run);
      new HostSum().fold(reducer, values, groups, run);
      assertThat(Arrays.copyOf(values, groups * run)).isEqualTo(Arrays.copyOf(exact, groups * run));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SINGLE", "PSEUDO_SINGLE"})
  void blockFloatsAreExactOrRefused(Precision precision) {
    BlockFloatUnit.Spec spec =
        new BlockFloatUnit.Spec(BlockFloat.of(precision, 0, false), precision == Precision.SINGLE);
    int done = 0;
    for (int round = 0; round < 512; round++) {
      int top = round / 2;
      IntUnaryOperator element =
          i ->
              i % 128 == 5
                  ? 0
                  : (int)
                      CornerFloats.withExponent(
                          random, SINGLE, top - random.nextInt(i % 2 == 0 ? 3 : 40));
      int[] high = row(element);
      int[] low = row(element);
      int[][] host = new int[2][LANES];
      int[][] exact = new int[2][LANES];
      new BlockFloatLoop(spec).convert(high, low, exact[0], exact[1]);
      if (new HostBlockFloat().convert(spec, high, low, host[0], host[1])) {
        assertThat(host).isDeepEqualTo(exact);
        done++;
      }
    }
    assertThat(done).isGreaterThan(300);
  }

  @ParameterizedTest
  @CsvSource({
    "SINGLE, false",
    "PSEUDO_SINGLE, false",
    "PSEUDO_SINGLE, true",
    "HALF, false",
    "HALF, true"
  })
  void aMatrixProductIsExactOrRefused(Precision precision, boolean narrow) {
    int size = precision.matrixSize();
    MatrixProduct.Spec spec =
        new MatrixProduct.Spec(DotProduct.of(precision), narrow ? FloatFormat.HALF : SINGLE, size);
    HostMatrix host = new HostMatrix();
    for (int round = 0; round < 40; round++) {
      int[][] matrix = blocks(precision, 2 * size);
      int[][] vector = blocks(precision, Bus.SIZE);
      int[][] addend = new int[Bus.SIZE][];
      Arrays.setAll(
          addend,
          _ -> row(_ -> (int) CornerFloats.addend(random, SINGLE, SINGLE.one(), SINGLE.one(), 50)));
      MatrixProduct.Operands fast =
          new MatrixProduct.Operands(matrix, vector, addend, new int[Bus.SIZE][LANES]);
      MatrixProduct.Operands exact =
          new MatrixProduct.Operands(matrix, vector, addend, new int[Bus.SIZE][LANES]);
      assertThat(new MatrixLoop(spec).multiply(exact, new int[Bus.SIZE][LANES], 0, size)).isTrue();
      assertThat(host.multiply(spec, fast)).isTrue();
      assertThat(fast.result()).isDeepEqualTo(exact.result());
      matrix[0][random.nextInt(LANES)] ^= 1 << 27;
      assertThat(host.multiply(spec, fast)).as("a malformed block").isFalse();
    }
  }

  /** Makes pairs of rows in which each MAB has one exponent. */
  private int[][] blocks(Precision precision, int count) {
    FloatFormat format = FloatFormat.of(precision);
    int[][] rows = new int[count][];
    for (int high = 0; high < count; high += 2) {
      int[] exponents = row(_ -> format.exponent(CornerFloats.any(random, format)));
      IntUnaryOperator element =
          i -> (int) CornerFloats.withExponent(random, format, exponents[i % 128]);
      IntUnaryOperator word =
          precision == Precision.HALF
              ? i -> (element.applyAsInt(i) << 16) | element.applyAsInt(i)
              : element;
      rows[high] = row(word);
      rows[high + 1] = row(word);
    }
    return rows;
  }
}
