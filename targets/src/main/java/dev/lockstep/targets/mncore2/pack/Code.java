package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * Straight-line code for the {@link Packer}: VSM instructions that take effect one after another,
 * with no thought of ports, nops and waits. Beside the operands of VSM there are virtual ones.
 *
 * <ul>
 *   <li>{@code %x} is a long word in each cycle, and {@code %x:ll} two.
 *   <li>After the colon may come any width, addresses from the value's start, and {@code e} or
 *       {@code r}: {@code %x:l2v4}, {@code %x:l[0,2,2,6]}, {@code %x:1v2}, {@code %x:llr}.
 *   <li>{@code ?m} is a mask: a destination for flags, and {@code /?m} or {@code /ll?m} in use.
 * </ul>
 *
 * <p>A name may be written again, also in part or under a mask. {@code $aluf} and its like mean the
 * unit's last result, and {@code $lbi} the last send. Malformed text is the caller's mistake, and
 * an {@link IllegalArgumentException}.
 */
public final class Code {
  private final List<Instruction> instructions = new ArrayList<>();
  private final Map<String, Form> forms = new HashMap<>();
  private final Scratch scratch = new Scratch();
  private Instruction.@Nullable Issue[] forwarded = new Instruction.Issue[Unit.ALL.size()];
  private Instruction.@Nullable Issue sender;
  private @Nullable Span span;
  private String note = "";
  private int names;
  private int pendingGap;

  /** Makes empty code in which the register files, T and the masks are scratch. */
  public Code() {
    for (Memory memory : List.of(Memory.GRF0, Memory.GRF1, Memory.T, Memory.MASK_REGISTER)) {
      scratch(memory, 0, memory.size());
    }
  }

  /** Says that nobody wants some addresses after the code, so that the packer may use them. */
  public Code scratch(Memory memory, int from, int to) {
    scratch.set(memory, from, to, true);
    return this;
  }

  /** Says that some addresses must hold at the end what the code leaves in them. */
  public Code keep(Memory memory, int from, int to) {
    scratch.set(memory, from, to, false);
    return this;
  }

  /** Says that nobody wants the matrix register after the code. */
  public Code scratchMatrix() {
    scratch.set(Reach.MATRIX, 0, 2 * Chip.MATRIX_ROWS, true);
    return this;
  }

  /** Says which source line the following instructions come from. */
  public Code at(@Nullable Span origin) {
    span = origin;
    return this;
  }

  /** Gives the next instruction a comment. */
  public Code note(String comment) {
    note = comment;
    return this;
  }

  /** Returns a new name for a virtual value. */
  public String fresh(String stem) {
    return "%" + stem + "_" + ++names;
  }

  /** Returns the number of instructions. */
  public int size() {
    return instructions.size();
  }

  public Code add(String... alternatives) {
    return add(List.of(alternatives));
  }

  /**
   * Adds an instruction that can be done in any of some ways, with the likeliest first. A way is an
   * expression, or a send and its receive with {@code |} between them.
   */
  public Code add(List<String> alternatives) {
    if (alternatives.isEmpty() || alternatives.size() > Use.MOST_ALTERNATIVES) {
      throw new IllegalArgumentException(
          alternatives.size() + " alternatives are too few or too many");
    }
    List<List<Expression>> ways = new ArrayList<>();
    for (String alternative : alternatives) {
      List<Expression> way = parse(alternative, "|");
      boolean paired =
          way.size() == 2 && way.getFirst().form().sends && way.getLast().form().turnsAround;
      if (way.size() != 1 && !paired) {
        throw new IllegalArgumentException("`" + alternative + "` is no send and receive");
      }
      ways.add(way);
      if (!effects(way).equals(effects(ways.getFirst()))) {
        throw new IllegalArgumentException(alternatives + " differ in their destinations");
      }
    }
    if (ways.stream().allMatch(way -> way.getLast().fitsOneStep())) {
      addWays(ways);
    } else {
      addThroughCopies(ways);
    }
    return this;
  }

  /** Adds a copy of bits, by whichever unit is free. It is no unit's last result. */
  public Code copy(String from, String to) {
    Instruction.@Nullable Issue[] meant = forwarded;
    add("lpassa " + from + " " + to);
    forwarded = meant;
    return this;
  }

  /**
   * Adds a line of a program that works as it stands. Its expressions all see the state before it.
   *
   * @param gap how many steps after the line before it the line is issued; for an MV, the step that
   *     it precedes counts. With -1 the packer is free to rewrite more, but may get stuck.
   */
  public Code line(String text, int gap) {
    String noForward = Opcode.Plain.NO_FORWARD.mnemonic();
    List<Instruction.Issue> issues = new ArrayList<>();
    for (Expression expression : parse(text.replace(noForward, "").replace("nop;", ""), ";")) {
      issues.add(issue(expression, false));
      for (Term input : expression.inputs()) {
        Input wire = input.wire();
        if (wire != null && wire.isForward() && forwarded[wire.unit().ordinal()] == null) {
          throw new UnpackableException(
              "`" + input.text() + "` is read with no result of its own before it");
        }
      }
    }
    pendingGap = gap == Instruction.NO_GAP ? gap : pendingGap + gap;
    for (List<Instruction.Issue> group : LineOrder.of(issues)) {
      instructions.add(new Instruction(List.of(group), span, note, pendingGap));
      note = "";
      pendingGap = Math.min(gap, 0);
    }
    boolean runs =
        !text.startsWith("nop")
            && issues.stream().noneMatch(issue -> issue.expression().form().isMove());
    if (runs && !text.contains(noForward)) {
      forwarded = new Instruction.Issue[forwarded.length];
      follow(issues);
    }
    // With `noforward` the hardware could read a send again, but the packer pairs them one to one.
    if (text.contains(noForward) && issues.stream().anyMatch(issue -> issue.sender() != null)) {
      sender = null;
    }
    return this;
  }

  private List<Expression> parse(String text, String separator) {
    List<Expression> expressions = new ArrayList<>();
    for (StringTokenizer parts = new StringTokenizer(text, separator); parts.hasMoreTokens(); ) {
      String part = parts.nextToken();
      try {
        if (!part.isBlank()) {
          expressions.add(Expression.parse(part, forms));
        }
      } catch (InputException mistake) {
        throw new IllegalArgumentException("in `" + part + "`: " + mistake.getMessage(), mistake);
      }
    }
    return expressions;
  }

  /** Spells what a way writes. */
  private static List<String> effects(List<Expression> way) {
    List<String> effects = new ArrayList<>();
    for (Expression expression : way) {
      expression.destinations().forEach(term -> effects.add(term.place() + term.gate()));
      for (Reach reach : expression.form().reaches) {
        if (reach.writes()) {
          effects.add(reach.space() + Arrays.toString(reach.runs()) + reach.replaces());
        }
      }
    }
    return effects;
  }

  private void addWays(List<List<Expression>> ways) {
    List<List<Instruction.Issue>> alternatives = new ArrayList<>();
    for (List<Expression> way : ways) {
      Instruction.Issue first = issue(way.getFirst(), false);
      alternatives.add(
          way.size() == 1
              ? List.of(first)
              : List.of(first, new Instruction.Issue(way.getLast(), true, forwarded, first)));
    }
    Instruction.Issue only = alternatives.getFirst().getFirst();
    // Apart, other sends could be scheduled between a send and its receive.
    if (ways.size() == 1 && only.sender() != null && isLastAlone(only.sender())) {
      Instruction.Issue receive =
          new Instruction.Issue(only.expression(), true, forwarded, only.sender());
      alternatives.set(0, List.of(only.sender(), receive));
      note = note.isEmpty() ? instructions.getLast().note() : note;
      instructions.removeLast();
    }
    instructions.add(new Instruction(alternatives, span, note, Instruction.NO_GAP));
    note = "";
    alternatives.getFirst().forEach(issue -> follow(List.of(issue)));
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isLastAlone(Instruction.Issue issue) {
    List<List<Instruction.Issue>> last = instructions.getLast().alternatives();
    return last.size() == 1 && last.getFirst().size() == 1 && last.getFirst().getFirst() == issue;
  }

  /** Lets an instruction write a new value and its flags, and copies that to its destinations. */
  private void addThroughCopies(List<List<Expression>> ways) {
    List<Term> destinations = ways.getFirst().getLast().destinations();
    boolean wide =
        destinations.stream().anyMatch(term -> requireNonNull(term.access()).words() > 2);
    String value = fresh("result") + (wide ? ":ll" : "");
    List<Term> direct = new ArrayList<>(List.of(requireNonNull(Term.parse(value))));
    destinations.stream().filter(term -> term.isIn(Memory.MASK_REGISTER)).forEach(direct::add);
    if (direct.size() > 1 && destinations.stream().anyMatch(term -> term.gate() != null)) {
      throw new IllegalArgumentException("flags and masked destinations must fit in one step");
    }
    ways.forEach(way -> way.add(way.removeLast().writing(direct)));
    addWays(ways);
    for (Term term : destinations) {
      if (!term.isIn(Memory.MASK_REGISTER)) {
        copy(value, term.text());
      }
    }
  }

  private Instruction.Issue issue(Expression expression, boolean late) {
    if (expression.form().turnsAround && sender == null) {
      throw new UnpackableException("`$lbi` is read with no send of its own before it");
    }
    Instruction.Issue filler = expression.form().turnsAround ? sender : null;
    return new Instruction.Issue(expression, late, forwarded, filler);
  }

  /** Notes what the forwarding paths and the turnaround register hold after a step. */
  private void follow(List<Instruction.Issue> step) {
    forwarded = forwarded.clone();
    if (step.stream().anyMatch(issue -> issue.expression().form().turnsAround)) {
      sender = null;
    }
    for (Instruction.Issue issue : step) {
      Form form = issue.expression().form();
      sender = form.sends ? issue : sender;
      if (form.unit != null) {
        forwarded[form.unit.ordinal()] = issue;
      }
    }
  }

  List<Instruction> instructions() {
    return instructions;
  }

  Scratch scratchCells() {
    return scratch;
  }
}
