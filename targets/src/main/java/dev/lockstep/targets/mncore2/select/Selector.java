package dev.lockstep.targets.mncore2.select;

import dev.lockstep.targets.mncore2.pack.Code;
import java.util.List;

/** Writes the instructions of element-wise formulas, and shares constants among them. */
public final class Selector {

  private final Code code;

  private final Choices choices;
  private final Constants constants;

  /** With {@code contest}, memory that nothing has written may be read as zero. */
  public Selector(Code code, Choices choices, boolean contest) {
    this.code = code;

    this.choices = choices;
    constants = new Constants(code, contest ? choices.pick("zero from", 3) : 0);
  }

  /** Writes one group of four cycles, with operands and destinations in the formula's order. */
  public void emit(Selection selection, List<String> operands, List<String> destinations) {
    new Group(code, constants, choices, selection.results, operands, destinations).write();
  }
}
