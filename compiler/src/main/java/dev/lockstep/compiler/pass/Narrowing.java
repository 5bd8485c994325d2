package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Does 64-bit arithmetic in 32 bits where the value fits, or only its low half is used. Kernels
 * compute in {@code size_t} without needing to, and a 64-bit lane halves the width of a vector.
 */
final class Narrowing extends Rewriter {
  /** The low half of each of these follows from the low halves of its operands. */
  private static final Set<Op> MODULAR =
      EnumSet.of(Op.ADD, Op.SUB, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.SELECT);

  /** These give the same on 32 bits if their operands fit. */
  private static final Set<Op> BY_VALUE =
      EnumSet.of(Op.MIN, Op.MAX, Op.REM, Op.EQ, Op.NE, Op.LT, Op.LE, Op.ULT, Op.ULE);

  /** By old value, its low half. Those that go unused are dead code. */
  private final Map<Value, Value> lows = new HashMap<>();

  Narrowing(Kernel kernel, Arithmetic arithmetic) {
    super(kernel, arithmetic);
  }

  private Value low(Value old) {
    Value low = lows.get(old);
    return low != null ? low : old.type() == Type.I64 ? out.convert(Type.I32, get(old)) : get(old);
  }

  private List<Value> lows(List<Value> values) {
    return values.stream().filter(value -> value.type() == Type.I64).map(this::low).toList();
  }

  @Override
  protected Value operation(Value old) {
    if (old.inputs().getLast().type() != Type.I64) {
      return super.operation(old);
    }
    boolean fit = old.inputs().stream().allMatch(input -> input.range().fitsInt());
    boolean natural = fit && old.operand(0).range().low() >= 0;
    Op op = old.op();
    if (op == Op.CONVERT && (fit || old.type() == Type.I32)) {
      return out.convert(old.type(), low(old.operand(0)));
    }
    boolean shifts =
        (op == Op.SAR || op == Op.SHR) && old.operand(1).range().isWithin(0, Integer.SIZE - 1);
    if (!MODULAR.contains(op)
        && !(fit && BY_VALUE.contains(op))
        && !(natural && (shifts || op == Op.DIV))) {
      return super.operation(old);
    }
    Value low = out.apply(op, old.inputs().stream().map(this::low).toArray(Value[]::new));
    return old.type() == Type.BOOL
        ? low
        : widened(
            old, low, MODULAR.contains(op) ? super.operation(old) : out.convert(Type.I64, low));
  }

  private Value widened(Value old, Value low, Value whole) {
    lows.put(old, low);
    if (!old.range().fitsInt()) {
      return whole;
    }
    low.narrow(old.range());
    return out.convert(Type.I64, low);
  }

  /**
   * Takes copies of some values and then of their low halves, and returns the best forms of the
   * former.
   */
  private List<Value> widened(List<Value> old, List<Value> both) {
    List<Value> best = new ArrayList<>();
    int low = old.size();
    for (int i = 0; i < old.size(); i++) {
      best.add(
          old.get(i).type() == Type.I64
              ? widened(old.get(i), both.get(low++), both.get(i))
              : both.get(i));
    }
    return best;
  }

  @Override
  protected List<Value> branch(Node.If branch) {
    return widened(
        branch.results(),
        out.branch(
            get(branch.condition()),
            () -> joined(region(branch.then()), lows(branch.then().yields())),
            () -> joined(region(branch.otherwise()), lows(branch.otherwise().yields()))));
  }

  @Override
  protected List<Value> loop(Node.Loop loop) {
    return loop(
        loop,
        lows(loop.inputs()),
        carried ->
            set(loop.carried(), widened(loop.carried(), joined(get(loop.carried()), carried))),
        () -> lows(loop.next()));
  }
}
