package dev.lockstep.compiler.run;

import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Value;
import java.util.Collection;
import java.util.List;
import java.util.function.ToLongFunction;

/** Computes some values on the host, again and again from other inputs. */
public final class Evaluation {
  private final Arithmetic arithmetic;
  private final Value[] steps;
  private final long[] values;

  public Evaluation(Collection<Value> wanted, Arithmetic arithmetic) {
    this.arithmetic = arithmetic;
    List<Value> all = Dependencies.of(wanted);
    values = new long[all.stream().mapToInt(Value::id).max().orElse(0) + 1];
    all.stream().filter(Value::isConstant).forEach(value -> values[value.id()] = value.bits());
    steps = all.stream().filter(value -> !value.isConstant()).toArray(Value[]::new);
  }

  /** Takes what the values hold that are neither constants nor operations. */
  public void compute(ToLongFunction<Value> inputs) {
    for (Value step : steps) {
      List<Value> operands = step.inputs();
      values[step.id()] =
          operands.isEmpty()
              ? inputs.applyAsLong(step)
              : arithmetic.apply(
                  step.op(),
                  step.type(),
                  operands.getLast().type(),
                  of(operands.getFirst()),
                  operands.size() > 1 ? of(operands.get(1)) : 0,
                  of(operands.getLast()));
    }
  }

  public long of(Value value) {
    return values[value.id()];
  }
}
