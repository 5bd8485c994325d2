package dev.lockstep.targets.mncore2.effect;

import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.Collection;
import java.util.List;
import java.util.function.ToLongFunction;

/** Computes some values on the host, again and again from other inputs. */
final class Evaluation {
  private final Value[] steps;
  private final long[] values;

  Evaluation(Collection<Value> wanted) {
    List<Value> all = Dependencies.of(wanted);
    values = new long[all.stream().mapToInt(Value::id).max().orElse(0) + 1];
    all.stream().filter(Value::isConstant).forEach(value -> values[value.id()] = value.bits());
    steps = all.stream().filter(value -> !value.isConstant()).toArray(Value[]::new);
  }

  /** Takes what the values hold that are neither constants nor operations. */
  void compute(ToLongFunction<Value> inputs) {
    for (Value step : steps) {
      List<Value> operands = step.inputs();
      values[step.id()] =
          operands.isEmpty()
              ? inputs.applyAsLong(step)
              : MnCore2Arithmetic.INSTANCE.apply(
                  step.op(),
                  step.type(),
                  operands.getLast().type(),
                  of(operands.getFirst()),
                  operands.size() > 1 ? of(operands.get(1)) : 0,
                  of(operands.getLast()));
    }
  }

  long of(Value value) {
    return values[value.id()];
  }
}
