package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the nodes of some code, and follows each read back to the writes that it may see. */
final class Tracer {
  private static final Term INDEX = requireNonNull(Term.parse("$t"));

  final List<Node> nodes = new ArrayList<>();
  final List<Value> values = new ArrayList<>();
  private final Scratch scratch;
  private final boolean routesIndices;
  private final Repeats repeats = new Repeats();
  private final Map<Object, Contents> contents = new HashMap<>();
  private final IdentityHashMap<Instruction.Issue, Node.Part> parts = new IdentityHashMap<>();
  private final IdentityHashMap<Instruction.Issue, Node> owners = new IdentityHashMap<>();

  Tracer(List<Instruction> instructions, Scratch scratch, boolean routesIndices) {
    this.routesIndices = routesIndices;
    this.scratch = scratch;
    instructions.forEach(this::add);
    contents.forEach((space, cells) -> cells.markSurvivors(space, scratch));
  }

  private void add(Instruction instruction) {
    Node node = new Node(instruction);
    nodes.add(node);
    for (List<Instruction.Issue> issues : instruction.alternatives()) {
      List<Node.Part> alternative = new ArrayList<>();
      node.alternatives.add(alternative);
      for (Instruction.Issue issue : issues) {
        alternative.add(part(node, issue));
      }
    }
    for (Use read : node.reads) {
      if (read.value == null) {
        trace(read);
      }
      if (routesIndices || !read.isIndex) {
        Repeats.bypass(read);
      }
    }
    // A known schedule holds only for the instructions as they are.
    if (instruction.gap() == Instruction.NO_GAP) {
      repeats.examine(node);
    }
    node.writes.forEach(this::trace);
  }

  private Node.Part part(Node node, Instruction.Issue issue) {
    Node.Part part = new Node.Part(issue);
    parts.put(issue, part);
    owners.put(issue, node);
    boolean first = node.alternatives.size() == 1;
    Expression expression = issue.expression();
    Form form = expression.form();
    if (form.unit != null) {
      result(node, part, first);
    }
    for (Reach reach : form.reaches) {
      if (!reach.writes()) {
        read(node, part, reach, null);
      } else if (first) {
        node.writes.add(new Use(node, Use.EVERY, false, form, reach, null));
      }
    }
    Map<String, Use> distinct = new HashMap<>();
    for (Term term : expression.inputs()) {
      part.inputs.add(distinct.computeIfAbsent(term.place(), _ -> input(node, part, term)));
    }
    Node sender = owners.get(issue.sender());
    part.sender = sender == node ? null : sender;
    return part;
  }

  /** Gives a part its result, which all alternatives share, and its mask. */
  private void result(Node node, Node.Part part, boolean first) {
    Expression expression = part.expression();
    Value value = first ? new Value(values.size(), node) : node.results.getLast();
    if (first) {
      values.add(value);
      node.results.add(value);
    }
    part.result = value;
    part.gate = expression.flush();
    value.wideOnly |= expression.form().wideOnly;
    value.words = value.wideOnly ? Chip.BUS_WORDS : 2;
    for (Term term : expression.destinations()) {
      part.gate = term.gate() == null ? part.gate : term.gate();
      if (first) {
        Use write = new Use(node, Use.EVERY, true, expression.form(), reach(term, true), term);
        write.value = value;
        write.index = index(node, write);
        value.writes.add(write);
        node.writes.add(write);
      }
    }
    if (part.gate != null && !part.gate.isFixed()) {
      part.mask = read(node, part, Reach.of(part.gate), part.gate.asTerm());
    }
  }

  private Reach reach(Term term, boolean writes) {
    return requireNonNull(term.access()).indirect()
        ? new Reach(Memory.LM0, scratch.kept(Memory.LM0), writes, false)
        : Reach.of(term, writes);
  }

  private @Nullable Use input(Node node, Node.Part part, Term term) {
    Input wire = term.wire();
    if (wire == null) {
      Use read = read(node, part, reach(term, false), term);
      read.index = index(node, read);
      return read;
    }
    Node.Part producer =
        wire.isForward() ? parts.get(part.issue.forwarded()[wire.unit().ordinal()]) : null;
    if (producer == null) {
      return null;
    }
    Use read = read(node, part, Reach.NOTHING, term);
    read.value = producer.result;
    return read;
  }

  private static Use read(Node node, Node.Part part, Reach reach, @Nullable Term term) {
    int alternative = 1 << (node.alternatives.size() - 1);
    // A mask is read where the result is written.
    boolean late = part.issue.late() || (term != null && term.isIn(Memory.MASK_REGISTER));
    Use read = new Use(node, alternative, late, part.expression().form(), reach, term);
    node.reads.add(read);
    return read;
  }

  private static @Nullable Use index(Node node, Use indexed) {
    if (!indexed.access().indirect()) {
      return null;
    }
    Use index =
        new Use(
            node, indexed.alternatives, indexed.late, indexed.form, Reach.of(INDEX, false), INDEX);
    index.isIndex = true;
    index.usedWords = 2;
    node.reads.add(index);
    return index;
  }

  private void trace(Use use) {
    Set<Use> writers = new LinkedHashSet<>();
    contents
        .computeIfAbsent(use.reach.space(), _ -> new Contents())
        .apply(
            use,
            run -> {
              writers.addAll(run.writers());
              use.seesInitial |= run.initial();
            });
    if (!use.reach.writes() || !use.reach.replaces()) {
      use.writers.addAll(writers);
    }
    Term term = use.term;
    if (!use.reach.writes() && writers.isEmpty() && term != null && term.name() != null) {
      throw new IllegalArgumentException("`" + term.text() + "` is read, but was never written");
    }
    if (!use.reach.writes() && !use.seesInitial && writers.size() == 1) {
      matchValue(use, use.writers.getFirst());
    }
  }

  /**
   * Lets a read refer to the value of the one write that it sees, if it takes whole cycles' parts.
   */
  private static void matchValue(Use read, Use write) {
    if (!read.isData() || !read.isPlain() || !write.isPlain() || !write.reach.replaces()) {
      return;
    }
    Value value = requireNonNull(write.value);
    Step.Access written = write.access();

    if (!write.masksWholeCycles() || read.access().words() > written.words()) {
      return;
    }
    int[] cells = new int[Chip.CYCLES];
    for (int to = 0; to < Chip.CYCLES; to++) {
      for (int from = 0; from < Chip.CYCLES; from++) {
        int word = read.access().addresses()[to] - written.addresses()[from];
        if (word >= 0 && word < written.words() && !write.silences(from)) {
          cells[to] = from * Chip.BUS_WORDS + word;
        }
      }
    }
    read.value = value;
    read.cells = cells;
  }
}
