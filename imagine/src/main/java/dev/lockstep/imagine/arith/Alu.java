package dev.lockstep.imagine.arith;

import static dev.lockstep.imagine.arith.Lanes.bits;
import static dev.lockstep.imagine.arith.Lanes.real;
import static dev.lockstep.imagine.arith.Lanes.truth;

import dev.lockstep.imagine.isa.Opcode;
import java.util.function.IntBinaryOperator;

/**
 * Applies an arithmetic operation in all clusters. The switch is outside the loop, so that the JIT
 * compiler makes a loop for each operation.
 */
public final class Alu {
  private final int[] words;
  private final int clusters;

  public Alu(int[] words, int clusters) {
    this.words = words;
    this.clusters = clusters;
  }

  /** Computes the row of words at {@code to} from those at {@code a} and {@code b}. */
  public void apply(Opcode opcode, int to, int a, int b) {
    switch (opcode) {
      case PASS -> map(to, a, b, (x, _) -> x);
      case AND -> map(to, a, b, (x, y) -> x & y);
      case OR -> map(to, a, b, (x, y) -> x | y);
      case XOR -> map(to, a, b, (x, y) -> x ^ y);
      case SHL -> map(to, a, b, (x, y) -> x << y);
      case SHR -> map(to, a, b, (x, y) -> x >>> y);
      case SAR -> map(to, a, b, (x, y) -> x >> y);
      case FNEG -> map(to, a, b, (x, _) -> x ^ Integer.MIN_VALUE);
      case FABS -> map(to, a, b, (x, _) -> x & Integer.MAX_VALUE);
      case IADD -> map(to, a, b, (x, y) -> x + y);
      case ISUB -> map(to, a, b, (x, y) -> x - y);
      case IMIN -> map(to, a, b, Math::min);
      case IMAX -> map(to, a, b, Math::max);
      case IEQ -> map(to, a, b, (x, y) -> truth(x == y));
      case INE -> map(to, a, b, (x, y) -> truth(x != y));
      case ILT -> map(to, a, b, (x, y) -> truth(x < y));
      case ILE -> map(to, a, b, (x, y) -> truth(x <= y));
      case ULT -> map(to, a, b, (x, y) -> truth(Integer.compareUnsigned(x, y) < 0));
      case ULE -> map(to, a, b, (x, y) -> truth(Integer.compareUnsigned(x, y) <= 0));
      case FEQ -> map(to, a, b, (x, y) -> truth(real(x) == real(y)));
      case FNE -> map(to, a, b, (x, y) -> truth(real(x) != real(y)));
      case FLT -> map(to, a, b, (x, y) -> truth(real(x) < real(y)));
      case FLE -> map(to, a, b, (x, y) -> truth(real(x) <= real(y)));
      case FADD -> map(to, a, b, (x, y) -> bits(real(x) + real(y)));
      case FSUB -> map(to, a, b, (x, y) -> bits(real(x) - real(y)));
      case ITOF -> map(to, a, b, (x, _) -> bits((float) x));
      case FTOI -> map(to, a, b, (x, _) -> (int) real(x));
      case FMUL -> map(to, a, b, (x, y) -> bits(real(x) * real(y)));
      case IMUL, UMUL -> map(to, a, b, (x, y) -> x * y);
      case FDIV -> map(to, a, b, (x, y) -> bits(real(x) / real(y)));
      case FSQRT -> map(to, a, b, (x, _) -> bits((float) Math.sqrt(real(x))));
      default -> map(to, a, b, (x, y) -> Lanes.rare(opcode, x, y));
    }
  }

  /** Computes the row of an operation's second result. */
  public void applySecond(Opcode opcode, int to, int a, int b) {
    map(to, a, b, (x, y) -> Lanes.second(opcode, x, y));
  }

  public void select(int to, int a, int b, int condition) {
    for (int i = 0; i < clusters; i++) {
      int mask = -words[condition + i];
      words[to + i] = (words[a + i] & mask) | (words[b + i] & ~mask);
    }
  }

  /** Keeps 1 for every word but 0, as a file of conditions does. */
  public void condition(int to, int from) {
    map(to, from, from, (x, _) -> (x | -x) >>> (Integer.SIZE - 1));
  }

  private void map(int to, int a, int b, IntBinaryOperator lane) {
    for (int i = 0; i < clusters; i++) {
      words[to + i] = lane.applyAsInt(words[a + i], words[b + i]);
    }
  }
}
