package dev.lockstep.compiler.ir;

/** The atomic operations. */
public enum AtomicOp {
  ADD,
  AND,
  OR,
  XOR,
  MIN,
  MAX,
  UMIN,
  UMAX,
  EXCHANGE,
  COMPARE_EXCHANGE;

  /** Returns what the cell holds afterwards. Extending by the sign keeps the unsigned order too. */
  public long apply(long old, long operand, long expected) {
    return switch (this) {
      case ADD -> old + operand;
      case AND -> old & operand;
      case OR -> old | operand;
      case XOR -> old ^ operand;
      case MIN -> Math.min(old, operand);
      case MAX -> Math.max(old, operand);
      case UMIN -> Long.compareUnsigned(old, operand) < 0 ? old : operand;
      case UMAX -> Long.compareUnsigned(old, operand) > 0 ? old : operand;
      case EXCHANGE -> operand;
      case COMPARE_EXCHANGE -> old == expected ? operand : old;
    };
  }
}
