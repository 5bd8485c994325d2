package dev.lockstep.compiler.ir;

import dev.lockstep.core.Span;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A value in SSA form. One with operands is a node of a region, a leaf belongs to none, and a
 * result belongs to the statement that gives it. {@link Builder} makes equal values one object.
 */
public final class Value implements Node {
  private final int id;
  private final Op op;
  private final Type type;
  private final List<Value> operands;
  private final long bits;
  private final int depth;
  private final Span span;
  private Range range;
  private @Nullable Call call;

  /**
   * A function of the library, of one float and perhaps a constant.
   *
   * @param constant the second argument, or NaN if there is none
   */
  public record Call(String function, Value argument, double constant) {
    public Call on(Value other) {
      return new Call(function, other, constant);
    }
  }

  Value(
      int id,
      Op op,
      Type type,
      List<Value> operands,
      long bits,
      int depth,
      Range range,
      Span span) {
    this.span = span;
    this.id = id;
    this.op = op;
    this.type = type;
    this.operands = operands;
    this.bits = bits;
    this.depth = depth;
    this.range = range;
  }

  /** Returns a number below {@link Kernel#valueCount} that no other value has. */
  public int id() {
    return id;
  }

  public Op op() {
    return op;
  }

  public Type type() {
    return type;
  }

  @Override
  public List<Value> inputs() {
    return operands;
  }

  @Override
  public List<Value> results() {
    return List.of(this);
  }

  public Value operand(int index) {
    return operands.get(index);
  }

  /** Returns the bits of a constant. */
  public long bits() {
    return bits;
  }

  /** Returns which parameter, memory or dimension a leaf stands for. */
  public int number() {
    return (int) bits;
  }

  /** Returns how many branches and loops it is made inside. */
  public int depth() {
    return depth;
  }

  public Range range() {
    return range;
  }

  /** Returns a place on the source line that first needed it, or else the kernel's name. */
  public Span span() {
    return span;
  }

  /** Returns the call that it is the result of, which a target may know a better way to make. */
  public @Nullable Call call() {
    return call;
  }

  /** Notes that it is the result of a call, unless it was there before the argument. */
  public void resultOf(Call made) {
    if (!isLeaf() && id > made.argument().id && type.isFloat() && made.argument().type == type) {
      call = made;
    }
  }

  /** Does the same for any call, if its arguments are of a kind that a {@link Call} holds. */
  public void resultOf(String function, List<Value> arguments) {
    Value last = arguments.isEmpty() ? this : arguments.getLast();
    if (arguments.size() == 1) {
      resultOf(new Call(function, last, Double.NaN));
    } else if (arguments.size() == 2 && last.isConstant() && last.type == type) {
      resultOf(new Call(function, arguments.getFirst(), type.decode(last.bits)));
    }
  }

  /** Adds to what is known of it everywhere. */
  public void narrow(Range known) {
    range = range.intersection(known);
  }

  public boolean isLeaf() {
    return op.kind() == Op.Kind.LEAF;
  }

  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  public boolean is(long constant) {
    return op == Op.CONSTANT && bits == constant;
  }

  /** Tells whether it is a given operation with a constant for its second operand. */
  public boolean isWithConstant(Op wanted) {
    return op == wanted && operand(1).isConstant();
  }

  /** Returns the constant in a sum with one, a constant itself, or 0. */
  public long addend() {
    return isConstant() ? bits : isWithConstant(Op.ADD) ? operand(1).bits : 0;
  }

  /** Returns what is left without the {@link #addend}, or null if nothing is. */
  public @Nullable Value withoutAddend() {
    return isConstant() ? null : isWithConstant(Op.ADD) ? operand(0) : this;
  }

  /** Tells whether it is a 32-bit integer extended by its sign. */
  public boolean isSignExtension() {
    return op == Op.CONVERT && type == Type.I64 && operand(0).type == Type.I32;
  }

  @Override
  public String toString() {
    return switch (op) {
      case CONSTANT ->
          type.isFloat()
              ? Double.toString(type.decode(bits))
              : type == Type.BOOL ? Boolean.toString(bits != 0) : Long.toString(bits);
      default -> isLeaf() ? op.name().toLowerCase(Locale.ROOT) + "(" + bits + ")" : "%" + id;
    };
  }
}
