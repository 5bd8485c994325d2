package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.LANES;

import dev.lockstep.vc4.arith.Operation;
import java.lang.invoke.MethodHandles;
import java.util.function.IntBinaryOperator;

/** The code that {@link Loops} copies for each operation. The original is never loaded. */
final class LoopTemplate extends Loops {
  private static final Operation OPERATION = operation();

  private static Operation operation() {
    try {
      return MethodHandles.classData(MethodHandles.lookup(), "_", Operation.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError("a loop class cannot read its own operation", e);
    }
  }

  @Override
  void all(int[] lanes, int to, int x, int y) {
    for (int lane = 0; lane < LANES; lane++) {
      lanes[to + lane] = OPERATION.result().applyAsInt(lanes[x + lane], lanes[y + lane]);
    }
  }

  @Override
  void some(int[] lanes, int to, int x, int y, int mask) {
    for (int rest = mask; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      lanes[to + lane] = OPERATION.result().applyAsInt(lanes[x + lane], lanes[y + lane]);
    }
  }

  @Override
  int carries(int[] lanes, int x, int y) {
    IntBinaryOperator carry = OPERATION.carry();
    int mask = 0;
    if (carry != null) {
      for (int lane = 0; lane < LANES; lane++) {
        mask |= carry.applyAsInt(lanes[x + lane], lanes[y + lane]) << lane;
      }
    }
    return mask;
  }
}
