package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.targets.mncore2.chip.move.Unfit;
import dev.lockstep.targets.mncore2.select.Choices;
import dev.lockstep.targets.mncore2.select.Formula;
import dev.lockstep.targets.mncore2.select.Selection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the element-wise back end has made of each expression, under one set of its choices. */
final class Selections {
  private final Assumptions known;
  private final Choices choices;
  private final Map<List<Object>, Selection> made = new HashMap<>();

  Selections(Assumptions known, Choices choices) {
    this.known = known;
    this.choices = choices;
  }

  Choices choices() {
    return choices;
  }

  Selection of(Value value, List<Value> sources, double tolerance) {
    return made.computeIfAbsent(List.of(value, tolerance), _ -> select(value, sources, tolerance));
  }

  private Selection select(Value value, List<Value> sources, double tolerance) {
    Formula.Storage storage = Formula.Storage.LONG_WORD;
    Formula formula =
        new Formula(
            sources.stream().map(source -> new Formula.Source(source, storage, null)).toList(),
            List.of(new Formula.Result(value, storage, tolerance)),
            known);
    Selection selection = Selection.of(formula, choices);
    if (selection == null) {
      throw new Unfit("these choices of instructions do not apply");
    }
    return selection;
  }
}
