package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds results that equal earlier ones: plain copies, and the same work on the same inputs. */
final class Repeats {
  /** How many instructions back it looks. A value that is kept for longer crowds the registers. */
  private static final int REACH = 128;

  private static final Term BUS = requireNonNull(Term.parse("$aluf"));

  private record Seen(Value value, int position) {}

  private final Map<List<Object>, Seen> seen = new HashMap<>();
  private int position;

  /**
   * Takes a node whose reads are traced. If it repeats work, it becomes a copy of the first result.
   */
  void examine(Node node) {
    position++;
    List<Object> work = work(node);
    if (work == null) {
      return;
    }
    Value result = node.results.getFirst();
    Node.Part first = node.alternatives.getFirst().getFirst();
    Use input = first.inputs.isEmpty() ? null : first.inputs.getFirst();
    Form form = first.expression().form();
    boolean copies = form.passes && form.unit == Unit.ALU && first.expression().flush() == null;
    if (copies
        && input != null
        && input.value != null
        && Arrays.equals(input.cells, Term.WHOLE_BUS.addresses())) {
      result.original = input.value;
      result.originalWords = input.access().words();
      return;
    }
    Seen earlier = seen.get(work);
    if (earlier == null || position - earlier.position() > REACH) {
      seen.put(work, new Seen(result, position));
    } else {
      becomeCopy(node, earlier.value());
    }
  }

  /** Returns all that a node's one result depends on, or null if that is more than its inputs. */
  private static @Nullable List<Object> work(Node node) {
    if (node.results.size() != 1 || !node.writes.stream().allMatch(Use::isData)) {
      return null;
    }
    List<Object> work = new ArrayList<>();
    for (List<Node.Part> way : node.alternatives) {
      for (Node.Part part : way) {
        Expression expression = part.expression();
        Gate flush = expression.flush();
        if (part.sender != null
            || !expression.form().reaches.isEmpty()
            || (flush != null && !flush.isFixed())) {
          return null;
        }
        work.add(expression.form());
        work.add(flush == null ? "" : flush);
        for (int i = 0; i < part.inputs.size(); i++) {
          Use read = part.inputs.get(i);
          if (read != null && read.index != null) {
            return null;
          }
          work.add(read == null ? expression.inputs().get(i).text() : identity(read));
        }
      }
    }
    return work;
  }

  private static List<Object> identity(Use read) {
    return read.value == null
        ? List.of(requireNonNull(read.term).place(), read.writers)
        : List.of(read.value, Arrays.toString(read.cells), read.access().words());
  }

  private static void becomeCopy(Node node, Value original) {
    Node.Part old = node.alternatives.getFirst().getLast();
    Use input = new Use(node, 1, false, old.expression().form(), Reach.NOTHING, BUS);
    input.value = original;
    // A flush is part of the first result already, but destinations keep their masks and indices.
    node.reads.removeIf(read -> read != old.mask && read.alternatives != Use.EVERY);
    node.reads.add(input);
    node.alternatives.clear();
    node.alternatives.add(List.of(Copies.byAlu(old, input, BUS)));
    Value result = node.results.getFirst();
    result.original = original;
    result.originalWords = Chip.BUS_WORDS;
  }

  /** Lets a read of a copy read the original, if the copy has all the words that it takes. */
  static void bypass(Use read) {
    Value copy = read.value;
    boolean covered = copy != null && copy.original != null;
    for (int cycle = 0; copy != null && cycle < Chip.CYCLES; cycle++) {
      covered &= read.cells[cycle] % Chip.BUS_WORDS + read.access().words() <= copy.originalWords;
    }
    if (covered && copy != null) {
      read.value = copy.original;
      read.writers.clear();
    }
  }
}
