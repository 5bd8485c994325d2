package dev.lockstep.targets.mncore2.select;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A formula with its instructions chosen, ready to be written for any number of operands. */
public final class Selection {
  final List<Term> results;

  private Selection(List<Term> results) {
    this.results = results;
  }

  /** Returns null only if the formula asks for {@link Formula.Storage#FOUR_HALVES} in vain. */
  public static @Nullable Selection of(Formula formula, Choices choices) {
    Translation translation = new Translation(formula, choices);
    List<Term> results = new ArrayList<>();
    for (Formula.Result result : formula.results()) {
      Term term = translation.stored(result);
      if (term == null) {
        return null;
      }
      results.add(term);
    }
    return new Selection(results);
  }

  /** Tells whether it has one result, which its last instruction writes whole. */
  public boolean isOneOperation() {
    return results.size() == 1 && !(results.getFirst().form instanceof Form.Merge);
  }

  /** Returns about how many instructions a group of four cycles takes. */
  public int size() {
    return Term.reachable(results).size();
  }
}
