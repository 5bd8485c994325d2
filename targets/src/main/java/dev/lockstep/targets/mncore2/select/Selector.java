package dev.lockstep.targets.mncore2.select;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.targets.mncore2.pack.Code;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Writes the instructions of element-wise formulas, and shares constants among them. */
public final class Selector {
  private static final Comparator<Value> BY_ID = Comparator.comparingInt(Value::id);

  private final Code code;
  private final Assumptions known;
  private final Choices choices;
  private final Constants constants;

  public Selector(Code code, Assumptions known) {
    this(code, known, new Choices(), false);
  }

  /** With {@code contest}, memory that nothing has written may be read as zero. */
  public Selector(Code code, Assumptions known, Choices choices, boolean contest) {
    this.code = code;
    this.known = known;
    this.choices = choices;
    constants = new Constants(code, contest ? choices.pick("zero from", 3) : 0);
  }

  /** Writes one group of four cycles, with operands and destinations in the formula's order. */
  public void emit(Selection selection, List<String> operands, List<String> destinations) {
    new Group(code, constants, choices, selection.results, operands, destinations).write();
  }

  /**
   * Writes one group of four cycles that computes some values from others, all in long words.
   *
   * @param sources the packer's operand for each value that is given
   * @param results the destination of each that is wanted
   */
  public void emit(Map<Value, String> sources, Map<Value, String> results) {
    emit(sources, results, Formula.SAME_BITS);
  }

  /** Does the same with results that may be off by a tolerance. */
  public void emit(Map<Value, String> sources, Map<Value, String> results, double tolerance) {
    Formula.Storage storage = Formula.Storage.LONG_WORD;
    List<Value> given = sources.keySet().stream().sorted(BY_ID).toList();
    List<Value> wanted = results.keySet().stream().sorted(BY_ID).toList();
    Formula formula =
        new Formula(
            given.stream().map(value -> new Formula.Source(value, storage, null)).toList(),
            wanted.stream().map(value -> new Formula.Result(value, storage, tolerance)).toList(),
            known);
    emit(
        requireNonNull(Selection.of(formula, choices)),
        given.stream().map(value -> readable(value, requireNonNull(sources.get(value)))).toList(),
        wanted.stream().map(results::get).toList());
  }

  /** The numbers of a PE can only be the ALU's first input. */
  private String readable(Value value, String operand) {
    if (Input.ALL.stream()
        .noneMatch(wire -> wire.isAluOnly() && operand.equals("$" + wire.spelling()))) {
      return operand;
    }
    String copy = code.fresh("id");
    code.add(Translation.precision(value).integerLetter() + "passa " + operand + " " + copy);
    return copy;
  }
}
