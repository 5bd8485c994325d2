package dev.lockstep.compiler.ir;

/**
 * The operations that have no effect but their value. None can fail: a shift uses the low bits of
 * its count, a division by zero gives 0, and a float too large for an integer gives the nearest
 * one.
 */
public enum Op {
  CONSTANT(Kind.LEAF),
  /** The parameter with the value's number. */
  ARGUMENT(Kind.LEAF),
  /** The pointer to the memory with the value's number. */
  ADDRESS(Kind.LEAF),
  GLOBAL_ID(Kind.LEAF),
  LOCAL_ID(Kind.LEAF),
  GROUP_ID(Kind.LEAF),
  GLOBAL_SIZE(Kind.LEAF),
  LOCAL_SIZE(Kind.LEAF),
  GLOBAL_OFFSET(Kind.LEAF),
  WORK_DIM(Kind.LEAF),
  /** What a statement gives. */
  RESULT(Kind.RESULT),

  ADD(Kind.COMMUTATIVE),
  SUB(Kind.BINARY),
  MUL(Kind.COMMUTATIVE),
  DIV(Kind.BINARY),
  UDIV(Kind.BINARY),
  REM(Kind.BINARY),
  UREM(Kind.BINARY),
  AND(Kind.COMMUTATIVE),
  OR(Kind.COMMUTATIVE),
  XOR(Kind.COMMUTATIVE),
  SHL(Kind.BINARY),
  SHR(Kind.BINARY),
  SAR(Kind.BINARY),
  MIN(Kind.COMMUTATIVE),
  MAX(Kind.COMMUTATIVE),
  /** A pointer plus a number of bytes. */
  OFFSET(Kind.BINARY),
  CLZ(Kind.UNARY),
  POPCOUNT(Kind.UNARY),
  NOT(Kind.UNARY),
  NEG(Kind.UNARY),
  ABS(Kind.UNARY),
  SQRT(Kind.UNARY),
  /** The target's estimate of 1 / x. */
  RECIPROCAL(Kind.UNARY),
  /** The target's estimate of 1 / sqrt(x). */
  RSQRT(Kind.UNARY),
  /** A product and a sum with one rounding. */
  FMA(Kind.TERNARY),
  /** A product and a sum in whichever way is fastest on the target. */
  MAD(Kind.TERNARY),
  SELECT(Kind.TERNARY),

  EQ(Kind.COMPARISON),
  NE(Kind.COMPARISON),
  LT(Kind.COMPARISON),
  LE(Kind.COMPARISON),
  ULT(Kind.COMPARISON),
  ULE(Kind.COMPARISON),

  /**
   * To the same number, or the nearest, in another type. Integers are signed, and floats are cut
   * toward zero.
   */
  CONVERT(Kind.CONVERSION),
  ZERO_EXTEND(Kind.CONVERSION),
  BITCAST(Kind.CONVERSION);

  /** The shapes of operations. */
  public enum Kind {
    LEAF(0),
    RESULT(0),
    UNARY(1),
    CONVERSION(1),
    BINARY(2),
    COMMUTATIVE(2),
    COMPARISON(2),
    TERNARY(3);

    private final int arity;

    Kind(int arity) {
      this.arity = arity;
    }
  }

  private static final int SLOW = 8;

  private final Kind kind;

  Op(Kind kind) {
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  public int arity() {
    return kind.arity;
  }

  boolean isCommutative() {
    return kind == Kind.COMMUTATIVE || this == EQ || this == NE;
  }

  /** Returns its rough cost, in additions. */
  public int cost() {
    return switch (this) {
      case DIV, UDIV, REM, UREM, SQRT -> SLOW;
      default -> 1;
    };
  }

  /** Tells whether it takes operands of a type; for {@link #SELECT}, the last two. */
  public boolean takes(Type type) {
    return switch (this) {
      case ADD, SUB, MUL, DIV, EQ, NE, LT, LE, CONVERT, BITCAST -> type != Type.BOOL;
      case AND, OR, XOR -> !type.isFloat();
      case NEG, ABS, SQRT, RECIPROCAL, RSQRT, FMA, MAD -> type.isFloat();
      case NOT -> type == Type.BOOL;
      case SELECT -> true;
      default -> type.isInteger();
    };
  }
}
