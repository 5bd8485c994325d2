package dev.lockstep.vc4.asm;

import dev.lockstep.vc4.arith.Operation;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.MulOp;
import dev.lockstep.vc4.isa.SmallImmediate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A way to make a constant beside another operation: one small immediate goes into both inputs of a
 * unit, as in 64 = 8 * 8, and the result may be packed.
 */
record Recipe(AluOp op, int input, @Nullable Packing packing) {
  /** In the order of preference that gives vc4asm's words. */
  private static final List<AluOp> OPS =
      List.of(
          AddOp.OR,
          MulOp.V8MIN,
          AddOp.ROR,
          AddOp.ADD,
          AddOp.FTOI,
          AddOp.ITOF,
          AddOp.FADD,
          AddOp.SHL,
          AddOp.CLZ,
          AddOp.SHR,
          AddOp.NOT,
          AddOp.V8ADDS,
          AddOp.ASR,
          MulOp.MUL24,
          MulOp.FMUL,
          MulOp.V8MULD,
          MulOp.V8ADDS);

  private static final Packing LOW_BYTE =
      new Packing(Packing.REPLICATED, false, Packing.Type.INTEGER);
  private static final Packing COLOUR = new Packing(Packing.REPLICATED, true, Packing.Type.FLOAT);
  private static final int EACH_BYTE = 0x01010101;

  /** What each operation gives for each input, which is quicker to search than to index. */
  private static final int[] RESULTS = new int[OPS.size() * SmallImmediate.ROTATION];

  static {
    for (int i = 0; i < RESULTS.length; i++) {
      // No recipe is asked for 0.
      RESULTS[i] = isExact(op(i), input(i)) ? meaning(op(i)).applyAsInt(input(i), input(i)) : 0;
    }
  }

  private static AluOp op(int index) {
    return OPS.get(index / SmallImmediate.ROTATION);
  }

  /** Whole numbers come first, then the floats in rising order. */
  private static int input(int index) {
    int code = index % SmallImmediate.ROTATION;
    return SmallImmediate.value(code < SmallImmediate.FIRST_FLOAT ? code : code ^ 8);
  }

  /** Returns the recipes for some bits other than zero, the best first. */
  static List<Recipe> of(int bits) {
    List<Recipe> recipes = new ArrayList<>();
    for (int i = 0; i < RESULTS.length; i++) {
      if (RESULTS[i] == bits) {
        recipes.add(new Recipe(op(i), input(i), null));
      }
    }
    int octet = bits & 0xff;
    for (int i = 0; i < RESULTS.length && bits == octet * EACH_BYTE; i++) {
      if ((RESULTS[i] & 0xff) == octet) {
        recipes.add(new Recipe(op(i), input(i), LOW_BYTE));
      }
    }
    for (int i = 0; i < RESULTS.length && bits == octet * EACH_BYTE; i++) {
      float colour = Math.min(1, Float.intBitsToFloat(RESULTS[i]));
      if (op(i) == MulOp.V8MIN && Math.round(255 * colour) == octet) {
        recipes.add(new Recipe(op(i), input(i), COLOUR));
      }
    }
    return recipes;
  }

  /** As floats, the whole numbers are denormals and NaNs, on which the sources disagree. */
  static boolean isExact(AluOp op, int input) {
    return !op.readsFloats() || input < -16 || input >= 16;
  }

  /** Returns what an operation does to a lane. */
  static IntBinaryOperator meaning(AluOp op) {
    return (op instanceof AddOp add ? Operation.of(add) : Operation.of((MulOp) op)).result();
  }
}
