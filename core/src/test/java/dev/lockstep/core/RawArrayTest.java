package dev.lockstep.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RawArrayTest {
  private static int misfit(Scalar kind, double... values) {
    long bytes = (long) values.length * kind.bytes();
    return RawArray.of(Tensor.of(values))
        .copyTo(kind, MemorySegment.ofArray(new byte[(int) bytes]));
  }

  @Test
  void aLongArrayIsConvertedWhole() {
    int[] narrow = new int[10_001];
    RawArray wide = RawArray.of(Tensor.of(LongStream.range(-5, 9_996).toArray()));
    assertThat(wide.copyTo(Scalar.INT32, MemorySegment.ofArray(narrow))).isEqualTo(-1);
    assertThat(narrow).isEqualTo(IntStream.range(-5, 9_996).toArray());
  }

  @Test
  void nothingWrapsOverflowsOrLosesItsFraction() {
    assertThat(misfit(Scalar.INT8, -128, 127, -0.0, 128)).isEqualTo(3);
    assertThat(misfit(Scalar.UINT64, 0x1p63, 0x1p64)).isOne();
    assertThat(misfit(Scalar.INT32, 1, Double.NaN)).isOne();
    assertThat(misfit(Scalar.INT64, 1, Double.POSITIVE_INFINITY)).isOne();
    assertThat(misfit(Scalar.FLOAT16, 65519, Double.NEGATIVE_INFINITY, 65520)).isEqualTo(2);
    assertThat(misfit(Scalar.FLOAT32, 3.4028235e38, Double.NaN, 3.4028236e38)).isEqualTo(2);
  }

  @Test
  void aDoubleIsRoundedToAHalfOnce() {
    double tie = 1 + 0x1p-11;
    short[] halves = new short[3];
    RawArray.of(Tensor.of(new double[] {tie - 0x1p-40, tie, tie + 0x1p-40}))
        .copyTo(Scalar.FLOAT16, MemorySegment.ofArray(halves));
    assertThat(halves).containsExactly(0x3c00, 0x3c00, 0x3c01);
  }
}
