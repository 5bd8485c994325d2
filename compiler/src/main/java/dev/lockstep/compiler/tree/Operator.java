package dev.lockstep.compiler.tree;

import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The binary operators, with how tightly each binds and the operation for each kind of operand. */
public enum Operator {
  MULTIPLY("*", 10, Op.MUL, Op.MUL),
  DIVIDE("/", 10, Op.DIV, Op.UDIV),
  REMAINDER("%", 10, Op.REM, Op.UREM),
  ADD("+", 9, Op.ADD, Op.ADD),
  SUBTRACT("-", 9, Op.SUB, Op.SUB),
  SHIFT_LEFT("<<", 8, Op.SHL, Op.SHL),
  SHIFT_RIGHT(">>", 8, Op.SAR, Op.SHR),
  LESS("<", 7, Op.LT, Op.ULT),
  AT_MOST("<=", 7, Op.LE, Op.ULE),
  GREATER(">", 7, Op.LT, Op.ULT),
  AT_LEAST(">=", 7, Op.LE, Op.ULE),
  EQUAL("==", 6, Op.EQ, Op.EQ),
  UNEQUAL("!=", 6, Op.NE, Op.NE),
  AND("&", 5, Op.AND, Op.AND),
  XOR("^", 4, Op.XOR, Op.XOR),
  OR("|", 3, Op.OR, Op.OR),
  AND_THEN("&&", 2, Op.AND, Op.AND),
  OR_ELSE("||", 1, Op.OR, Op.OR);

  private static final Map<String, Operator> BY_SPELLING =
      Stream.of(values()).collect(Collectors.toMap(Operator::spelling, operator -> operator));

  private final String spelling;
  private final int precedence;
  private final Op signed;
  private final Op unsigned;

  Operator(String spelling, int precedence, Op signed, Op unsigned) {
    this.spelling = spelling;
    this.precedence = precedence;
    this.signed = signed;
    this.unsigned = unsigned;
  }

  public static @Nullable Operator spelled(String text) {
    return BY_SPELLING.get(text);
  }

  public String spelling() {
    return spelling;
  }

  public int precedence() {
    return precedence;
  }

  public Op op(boolean isUnsigned) {
    return isUnsigned ? unsigned : signed;
  }

  /** Tells whether its operation takes the operands the other way round. */
  public boolean swaps() {
    return this == GREATER || this == AT_LEAST;
  }

  public boolean compares() {
    return signed.kind() == Op.Kind.COMPARISON;
  }

  public boolean shifts() {
    return this == SHIFT_LEFT || this == SHIFT_RIGHT;
  }

  public boolean isLogical() {
    return this == AND_THEN || this == OR_ELSE;
  }

  public boolean takesFloats() {
    return isLogical() || signed.takes(Type.F32);
  }
}
