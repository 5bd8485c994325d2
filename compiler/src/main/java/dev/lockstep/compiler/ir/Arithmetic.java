package dev.lockstep.compiler.ir;

/**
 * What operations give on a target. The interpreter and constant folding both ask it, so a folded
 * value is the one that the machine would have computed.
 */
public interface Arithmetic {
  /** IEEE 754 with rounding to nearest, and a fused {@link Op#MAD}. */
  Arithmetic IEEE = new Ieee();

  /**
   * Applies an operation to values held as {@link Type} says.
   *
   * @param from the type of the last operand
   */
  long apply(Op op, Type to, Type from, long a, long b, long c);
}
