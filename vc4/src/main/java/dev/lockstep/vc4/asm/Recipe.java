package dev.lockstep.vc4.asm;

import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.MulOp;
import dev.lockstep.vc4.isa.SmallImmediate;
import java.util.ArrayList;
import java.util.List;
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
          AddOp.SHR,
          AddOp.NOT,
          AddOp.CLZ,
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
      RESULTS[i] = result(op(i), input(i));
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
      float colour = Math.min(1, Float.intBitsToFloat(RESULTS[i]));
      if (op(i) == MulOp.V8MIN && Math.round(255 * colour) == octet) {
        recipes.add(new Recipe(op(i), input(i), COLOUR));
      }
    }
    return recipes;
  }

  /** Gives 0, which no recipe is asked for, where a float operation would read a whole number. */
  private static int result(AluOp op, int x) {
    float real = (x >= -16 && x < 16) ? 0 : Float.intBitsToFloat(x);
    if (op instanceof MulOp mul) {
      return switch (mul) {
        case MUL24 -> (x & 0xffffff) * (x & 0xffffff);
        case FMUL -> Float.floatToRawIntBits(real * real);
        case V8MULD, V8ADDS -> bytewise(x, mul == MulOp.V8MULD);
        default -> x;
      };
    }
    return switch ((AddOp) op) {
      case ROR -> Integer.rotateRight(x, x);
      case ADD -> x + x;
      case FTOI -> (int) real;
      case ITOF -> Float.floatToRawIntBits((float) x);
      case FADD -> Float.floatToRawIntBits(real + real);
      case SHL -> x << (x & 31);
      case SHR -> x >>> (x & 31);
      case ASR -> x >> (x & 31);
      case NOT -> ~x;
      case CLZ -> Integer.numberOfLeadingZeros(x);
      case V8ADDS -> bytewise(x, false);
      default -> x;
    };
  }

  private static int bytewise(int x, boolean squares) {
    int result = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      int octet = (x >>> shift) & 0xff;
      result |= (squares ? (octet * octet + 127) / 255 : Math.min(255, 2 * octet)) << shift;
    }
    return result;
  }
}
