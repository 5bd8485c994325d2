package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Unit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives an instruction that only copies bits all the other ways to do that: the ALU, the L1BM
 * turnaround, the MAU for floats that it has normalised already, and no unit at all, if the step
 * that makes the value can write the copy too.
 */
final class Copies {
  private static final Map<String, Form> FORMS = new HashMap<>();
  private static final Expression BY_ALU = Expression.parse("lpassa $aluf $nowrite", FORMS);
  private static final Expression SEND = Expression.parse("l1bmd $aluf $lbi", FORMS);
  private static final Expression RECEIVE = Expression.parse("l1bmd $lbi $nowrite", FORMS);
  private static final Map<Precision, Expression> BY_MAU =
      Map.of(
          Precision.DOUBLE, Expression.parse("dvpassa $aluf $nowrite", FORMS),
          Precision.SINGLE, Expression.parse("fvpassa $aluf $nowrite", FORMS));

  private final Node node;
  private final Node.Part last;
  private final Use input;
  private final Term term;

  private Copies(Node node, Node.Part last, Use input, Term term) {
    this.node = node;
    this.last = last;
    this.input = input;
    this.term = term;
  }

  /** Takes a node whose widths are known, before the nodes that it reads from. */
  static void addAlternatives(Node node) {
    if (node.results.size() != 1
        || node.writes.stream().anyMatch(write -> !write.isData())
        || node.alternatives.size() > Use.MOST_ALTERNATIVES / 2) {
      return;
    }
    for (int i = 0; i < node.alternatives.size(); i++) {
      List<Node.Part> way = node.alternatives.get(i);
      Use input = way.getFirst().inputs.isEmpty() ? null : way.getFirst().inputs.getFirst();
      if (input != null && isCopy(way, input)) {
        Expression copy = way.getFirst().expression();
        new Copies(node, way.getLast(), input, copy.inputs().getFirst()).expand(i, copy.form());
        return;
      }
    }
  }

  private static boolean isCopy(List<Node.Part> way, Use input) {
    Expression first = way.getFirst().expression();
    Expression last = way.getLast().expression();
    boolean narrow = requireNonNull(input.node.results.getFirst()).wantedWords() <= 2;
    if (last.flush() != null) {
      return false;
    }
    if (way.size() > 1) {
      return narrow && way.size() == 2 && way.getLast().issue.late() && first.form().sendsPlainly;
    }
    Precision normalised = first.form().normalises;
    return first.form().passes
        && (normalised == null || (narrow && normalised == normalisedAs(input)));
  }

  /**
   * Returns the precision in which all that a read sees is a result of the MAU, if there is one.
   */
  private static @Nullable Precision normalisedAs(Use read) {
    if (read.value == null || read.access().words() < 2 || read.value.words > 2) {
      return null;
    }
    Set<@Nullable Precision> precisions = new HashSet<>();
    for (List<Node.Part> way : read.value.node.alternatives) {
      for (Node.Part part : way) {
        if (part.result == read.value) {
          precisions.add(
              part.expression().flush() == null ? part.expression().form().normalises : null);
        }
      }
    }
    return precisions.size() == 1 ? precisions.iterator().next() : null;
  }

  private void expand(int original, Form form) {
    int first = node.alternatives.size();
    boolean narrow = input.usedWords <= 2 || input.access().words() <= 2;
    if (form.unit != Unit.ALU) {
      node.alternatives.add(List.of(part(BY_ALU, false)));
    }
    if (!form.sends && narrow && !node.isReceived) {
      node.alternatives.add(List.of(part(SEND, false), part(RECEIVE, true)));
    }
    Precision normalised = normalisedAs(input);
    if (form.unit != Unit.MAU && narrow && normalised != null) {
      node.alternatives.add(List.of(part(requireNonNull(BY_MAU.get(normalised)), false)));
    }
    if (input.value != null && input.takesBus() && !input.value.wideOnly) {
      Node.Part part = part(BY_ALU, false);
      part.attachedTo = input.value;
      node.alternatives.add(List.of(part));
    }
    for (Use read : node.reads) {
      for (int i = first; i < node.alternatives.size() && read.isIn(original); i++) {
        read.alternatives |= 1 << i;
      }
    }
  }

  static Expression byAlu(Term from, Term to) {
    return new Expression(
        BY_ALU.mnemonic(), null, "", List.of(from), "", List.of(to), BY_ALU.form());
  }

  /** Returns a copy by the ALU that takes the place of another part. */
  static Node.Part byAlu(Node.Part replaced, Use input, Term term) {
    return new Copies(input.node, replaced, input, term).part(BY_ALU, false);
  }

  private Node.Part part(Expression model, boolean late) {
    List<Term> inputs = late ? List.of() : List.of(term);
    Expression expression =
        new Expression(
            model.mnemonic(), null, model.before(), inputs, model.after(), List.of(), model.form());
    Node.Part part =
        new Node.Part(new Instruction.Issue(expression, late, last.issue.forwarded(), null));
    if (!late) {
      part.inputs.add(input);
    }
    if (model.form().unit != null) {
      part.result = last.result;
      part.gate = last.gate;
      part.mask = last.mask;
    }
    return part;
  }
}
