package dev.lockstep.compiler.ir;

import java.util.List;

/** Takes conditions apart. */
public final class Guards {
  private Guards() {}

  /** Lists the conditions of which a guard is the conjunction. */
  public static List<Value> conjuncts(Value guard) {
    return Dependencies.of(List.of(guard), part -> part.op() == Op.AND ? part.inputs() : List.of())
        .stream()
        .filter(part -> part.op() != Op.AND && !part.is(1))
        .toList();
  }
}
