package dev.lockstep.compiler.pass;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Value;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Computes values anew, with some of their operands replaced.
 *
 * @param remade is shown each new value before anything is made from it
 */
public record Substitution(Builder out, Consumer<Value> remade) {
  public Substitution(Builder out) {
    this(out, _ -> {});
  }

  /**
   * Returns a value as it is with the replacements, which are filled with all that lies between.
   */
  public Value of(Value value, Map<Value, Value> replacements) {
    Value copy = replacements.get(value);
    if (copy == null) {
      Value[] operands =
          value.inputs().stream().map(old -> of(old, replacements)).toArray(Value[]::new);
      out.at(value.span());
      copy = operands.length == 0 ? value : out.make(value.op(), value.type(), operands);
      remade.accept(copy);
      Value.Call call = value.call();
      if (call != null) {
        copy.resultOf(call.on(of(call.argument(), replacements)));
      }
      replacements.put(value, copy);
    }
    return copy;
  }
}
