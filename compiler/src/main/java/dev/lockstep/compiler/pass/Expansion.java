package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import java.util.List;
import java.util.Set;

/**
 * Replaces the operations that a machine lacks by {@link FloatRecipes} and {@link IntegerRecipes}.
 * Only 32-bit operations are replaced, so {@link WordPairs} comes first.
 *
 * @param floats those of DIV, SQRT, FMA and MAD that it lacks
 * @param integers those of DIV, UDIV, REM, UREM, POPCOUNT and CLZ that it lacks
 * @param estimateBits as in {@link FloatRecipes}
 */
public record Expansion(Set<Op> floats, Set<Op> integers, int estimateBits, boolean hasReciprocal) {
  public Kernel run(Kernel given, Arithmetic arithmetic) {
    return new Rewriter(given, arithmetic) {
      @Override
      protected Value operation(Value old) {
        return lacks(old.op(), old.type())
            ? build(out, old.op(), get(old.inputs()))
            : super.operation(old);
      }
    }.run();
  }

  public boolean lacks(Op op, Type type) {
    return type == Type.F32 ? floats.contains(op) : type == Type.I32 && integers.contains(op);
  }

  /**
   * Returns the bits that the recipe for a float operation gives. A machine's {@link Arithmetic}
   * answers with this for what it {@link #lacks}, so that the interpreter agrees with its code.
   */
  public long evaluate(Arithmetic arithmetic, Op op, long a, long b, long c) {
    Builder out = new Builder(arithmetic, List.of(), Span.ofFile("<constant>"));
    List<Value> operands =
        List.of(out.constant(Type.F32, a), out.constant(Type.F32, b), out.constant(Type.F32, c));
    return build(out, op, operands).bits();
  }

  /** Builds the recipe for an operation that the machine lacks. */
  public Value build(Builder out, Op op, List<Value> operands) {
    FloatRecipes reals = new FloatRecipes(out, estimateBits, hasReciprocal);
    IntegerRecipes wholes = new IntegerRecipes(out);
    Value x = operands.getFirst();
    return switch (op) {
      case SQRT -> reals.root(x);
      case FMA -> reals.fused(x, operands.get(1), operands.get(2));
      case MAD -> out.apply(Op.ADD, reals.times(x, operands.get(1)), operands.get(2));
      case POPCOUNT -> wholes.popcount(x);
      case CLZ -> wholes.leadingZeros(x);
      default ->
          x.type().isFloat()
              ? reals.quotient(x, operands.get(1))
              : wholes.divide(op, x, operands.get(1), reals);
    };
  }
}
