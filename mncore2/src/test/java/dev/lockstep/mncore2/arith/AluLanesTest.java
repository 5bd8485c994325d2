package dev.lockstep.mncore2.arith;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.mncore2.CornerFloats;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Precision;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

class AluLanesTest {
  private static int value(AluOp op, boolean unsigned, int x, int y) {
    return (int) AluLanes.value(op, Precision.SINGLE, unsigned).apply(x, y);
  }

  private static boolean flag(AluOp op, boolean unsigned, int x, int y) {
    long flag = AluLanes.flag(op, Precision.SINGLE, unsigned).apply(x, y);
    assertThat(flag).isIn(0L, -1L);
    return flag != 0;
  }

  @Test
  void agreesWithJavaOnIntegers() {
    Random random = new Random(1);
    int[] corners = {0, 1, -1, 31, 32, 63, 64, Integer.MIN_VALUE, Integer.MAX_VALUE};
    for (int i = 0; i < 5000; i++) {
      int x = random.nextBoolean() ? random.nextInt() : corners[random.nextInt(corners.length)];
      int y = random.nextBoolean() ? random.nextInt() : corners[random.nextInt(corners.length)];
      int count = y & 63;
      assertThat(value(AluOp.SHIFT_LEFT, false, x, y)).isEqualTo((int) ((long) x << count));
      assertThat(value(AluOp.SHIFT_RIGHT, false, x, y)).isEqualTo((int) ((long) x >> count));
      assertThat(value(AluOp.SHIFT_RIGHT, true, x, y))
          .isEqualTo((int) (Integer.toUnsignedLong(x) >> count));
      assertThat(value(AluOp.ROTATE_RIGHT, false, x, y)).isEqualTo(Integer.rotateRight(x, y));
      assertThat(value(AluOp.MAX, false, x, y)).isEqualTo(Math.max(x, y));
      assertThat(value(AluOp.MIN, true, x, y)).isEqualTo(Integer.compareUnsigned(x, y) < 0 ? x : y);
      assertThat(flag(AluOp.SUB, false, x, y)).isEqualTo(x - y >= 0);
      assertThat(flag(AluOp.SUB, true, x, y)).isEqualTo(Integer.compareUnsigned(x, y) >= 0);
      assertThat(flag(AluOp.ADD, true, x, y)).isEqualTo(Integer.compareUnsigned(x + y, x) >= 0);
      assertThat(flag(AluOp.XOR, false, x, y)).isEqualTo(x == y);
    }
  }

  @Test
  void agreesWithJavaOnOrdinaryFloats() {
    Random random = new Random(2);
    for (int i = 0; i < 5000; i++) {
      int x = (int) CornerFloats.withExponent(random, FloatFormat.SINGLE, random.nextInt(120, 165));
      int y = (int) CornerFloats.withExponent(random, FloatFormat.SINGLE, random.nextInt(120, 165));
      float value = Float.intBitsToFloat(x);
      assertThat(value(AluOp.FLOAT_TO_INTEGER, false, x, 0)).isEqualTo((int) value);
      assertThat(value(AluOp.FLOOR, false, x, 0)).isEqualTo(mapped(x, Math::floor));
      assertThat(value(AluOp.FLOAT_MAX, false, x, y))
          .isEqualTo(mapped(y, other -> Math.max(value, other)));
      assertThat(value(AluOp.LEAKY_EIGHTH, false, x, y))
          .isEqualTo(mapped(y, other -> value < 0 ? other / 8 : other));
      assertThat(Float.intBitsToFloat(value(AluOp.RSQRT, false, x, 0)) * Math.sqrt(Math.abs(value)))
          .isBetween(0.96, 1.04);
    }
  }

  private static int mapped(int bits, DoubleUnaryOperator function) {
    return Float.floatToIntBits((float) function.applyAsDouble(Float.intBitsToFloat(bits)));
  }

  @Test
  void keepsTheHardwaresOddities() {
    assertThat(value(AluOp.FLOAT_MAX, false, 0x80000001, 0))
        .as("all zeros tie")
        .isEqualTo(0x80000001);
    assertThat(value(AluOp.FLOAT_TO_INTEGER, true, Float.floatToIntBits(-3.5f), 0)).isEqualTo(3);
    assertThat(value(AluOp.RELU, false, -1, 5)).as("relu gives -0").isEqualTo(0x80000000);
    assertThat(FloatFormat.narrowInput(0xffc00001)).isEqualTo(0xff00);
    assertThat(FloatFormat.narrowInput(0x307fdfff)).isEqualTo(0x01ff);
  }
}
