package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An instruction with its reads and writes. */
final class Node {
  final Instruction instruction;
  final List<List<Part>> alternatives = new ArrayList<>(1);

  /** The reads of all alternatives. */
  final List<Use> reads = new ArrayList<>();

  final List<Use> writes = new ArrayList<>(1);
  final List<Value> results = new ArrayList<>(1);

  /** Its number in the dependence graph, if it is live. */
  int number;

  boolean live;

  /** Its instruction's gap, with those of the dead ones before it. */
  int gap;

  /** Whether a receive in another instruction takes what it sends. */
  boolean isReceived;

  /** An expression of one alternative. */
  static final class Part {
    final Instruction.Issue issue;

    /** One for each input; null for a fixed input, or a forwarding path that nothing has filled. */
    final List<@Nullable Use> inputs = new ArrayList<>(2);

    @Nullable Value result;
    @Nullable Gate gate;

    /** The read of the gate's entry, unless that is a fixed pattern. */
    @Nullable Use mask;

    /** The instruction that fills the turnaround register for it, if that is another. */
    @Nullable Node sender;

    /** For a copy that takes no unit, the value whose own expression gets its destinations. */
    @Nullable Value attachedTo;

    Part(Instruction.Issue issue) {
      this.issue = issue;
    }

    Expression expression() {
      return issue.expression();
    }

    int offset() {
      return issue.late() ? 1 : 0;
    }
  }

  Node(Instruction instruction) {
    this.instruction = instruction;
  }

  int lastStep(int alternative) {
    return alternatives.get(alternative).getLast().offset();
  }

  boolean isMove() {
    return alternatives.getFirst().getFirst().expression().form().isMove();
  }

  boolean hasImmediate() {
    return alternatives.getFirst().stream().anyMatch(part -> part.expression().form().immediate);
  }

  InputException tooLarge(String message) {
    Span span = instruction.span();
    return new InputException(
        Diagnostic.error(span == null ? Span.ofFile("<code>") : span, "too-large", message));
  }
}
