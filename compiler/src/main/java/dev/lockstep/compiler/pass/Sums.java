package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;

/** Takes an integer apart into the terms of a sum, each a value times a constant. */
public final class Sums {
  private Sums() {}

  /** Takes a term, which may be a constant or come again. */
  @FunctionalInterface
  public interface Terms {
    /** Is also told how much of the depth was left, for taking the term further apart. */
    void add(Value term, long factor, int depth);
  }

  /** Visits the terms of a value times a factor, through at most {@code depth} operations. */
  public static void forEachTerm(Value value, long factor, int depth, Terms terms) {
    if (depth > 0 && (value.op() == Op.ADD || value.op() == Op.SUB)) {
      forEachTerm(value.operand(0), factor, depth - 1, terms);
      forEachTerm(value.operand(1), value.op() == Op.ADD ? factor : -factor, depth - 1, terms);
    } else if (depth > 0 && value.isWithConstant(Op.MUL)) {
      forEachTerm(value.operand(0), factor * value.operand(1).bits(), depth - 1, terms);
    } else {
      terms.add(value, factor, depth);
    }
  }
}
