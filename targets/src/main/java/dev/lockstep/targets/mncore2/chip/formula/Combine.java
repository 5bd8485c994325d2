package dev.lockstep.targets.mncore2.chip.formula;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.Reduction;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operations that a reduction may regroup. */
public enum Combine {
  ADD(Op.ADD),
  MUL(Op.MUL),
  AND(Op.AND),
  OR(Op.OR),
  XOR(Op.XOR),
  MIN(Op.MIN),
  MAX(Op.MAX),
  UNSIGNED_MIN(null),
  UNSIGNED_MAX(null);

  private final @Nullable Op op;

  Combine(@Nullable Op op) {
    this.op = op;
  }

  static @Nullable Combine of(Op op) {
    return Stream.of(values()).filter(combine -> combine.op == op).findFirst().orElse(null);
  }

  public boolean isIdempotent() {
    return this != ADD && this != MUL && this != XOR;
  }

  /** Returns the value that changes nothing. */
  public Value identity(Builder out, Type type) {
    long sign = 1L << (type.bits() - 1);
    return switch (this) {
      case ADD, OR, XOR, UNSIGNED_MAX -> out.constant(type, 0);
      case MUL -> out.number(type, 1);
      case AND, UNSIGNED_MIN -> out.constant(type, -1);
      case MIN ->
          out.constant(type, type.isFloat() ? type.encode(Double.POSITIVE_INFINITY) : ~sign);
      case MAX -> out.constant(type, type.isFloat() ? type.encode(Double.NEGATIVE_INFINITY) : sign);
    };
  }

  /** Adds a term to a total. A sum takes in the term's product. */
  public Value apply(Builder out, Value total, Value term) {
    Value identity = identity(out, term.type());
    if (total == identity || term == identity) {
      return total == identity ? term : total;
    }
    boolean isFloat = term.type().isFloat();
    if (this == ADD && isFloat && term.op() == Op.MUL) {
      return out.apply(Op.MAD, term.operand(0), term.operand(1), total);
    }
    if (op != null && op.takes(term.type())) {
      return out.apply(op, total, term);
    }
    Value less = out.apply(isFloat ? Op.LT : Op.ULT, total, term);
    return (this == MAX || this == UNSIGNED_MAX)
        ? out.select(less, term, total)
        : out.select(less, total, term);
  }

  /** Returns how the reduction networks do it, if they can. */
  public @Nullable Reduction network(Type type) {
    Reduction.Op network =
        switch (this) {
          case ADD -> type.isFloat() ? Reduction.Op.FLOAT_ADD : Reduction.Op.INTEGER_ADD;
          case AND -> Reduction.Op.BIT_AND;
          case OR -> Reduction.Op.BIT_OR;
          case MIN -> type.isFloat() ? Reduction.Op.MIN : null;
          case MAX -> type.isFloat() ? Reduction.Op.MAX : null;
          case MUL, XOR, UNSIGNED_MIN, UNSIGNED_MAX -> null;
        };

    return network == null ? null : new Reduction(network, MnCore2Arithmetic.precision(type));
  }

  /**
   * Tells whether a condition depends only on how two values compare, as that of a maximum does.
   */
  public static boolean onlyCompares(Value condition, List<Value> both) {
    return condition.op().kind() == Op.Kind.COMPARISON
        ? both.containsAll(condition.inputs())
        : !condition.isLeaf()
            && condition.inputs().stream()
                .allMatch(part -> part.type() == Type.BOOL && onlyCompares(part, both));
  }
}
