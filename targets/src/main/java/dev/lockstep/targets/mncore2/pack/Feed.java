package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An input of an operation: what routing needs to know of it, and the source that it got last. */
final class Feed {
  final Use use;
  final int offset;
  final boolean takesBus;

  /** Whether it is no other input than the ALU's first, which alone sees the matrix reads. */
  final boolean aluFirst;

  final int valueSteps;

  /** For each of the use's writers, the steps after which its web can be read. */
  final int[] webSteps;

  final Step.Access valueView;
  final long valuePattern;
  final Step.Access webView;
  final long webPattern;

  /** The words in each cycle that a relay must carry. */
  final int relayWords;

  final @Nullable Feed index;

  Tap source = Tap.of(Input.ALU_FORWARD);

  /** A forwarding path, or an access to a memory that is moved by {@code base}. */
  record Tap(Input input, Step.Access view, int base) {
    private static final List<Tap> WIRES =
        Input.ALL.stream().map(input -> new Tap(input, Term.WHOLE_BUS, 0)).toList();

    static Tap of(Input wire) {
      return WIRES.get(wire.ordinal());
    }

    static Tap of(Unit unit) {
      return WIRES.get(Input.MAU_FORWARD.ordinal() + unit.ordinal());
    }

    String text() {
      return input.isMemory() ? place(input.memory(), view, base) : "$" + input.spelling();
    }

    static String place(Memory memory, Step.Access view, int base) {
      int[] addresses = new int[Chip.CYCLES];
      Arrays.setAll(addresses, cycle -> base + view.addresses()[cycle]);
      return new Step.Access(memory, view.words(), addresses, view.indirect(), view.adjustedPes())
          .text();
    }
  }

  Feed(Use use, int alternative) {
    this.use = use;
    offset = use.offset(alternative);
    takesBus = use.takesBus();
    boolean first = true;
    for (Node.Part part : use.node.alternatives.get(alternative)) {
      int last = part.inputs.lastIndexOf(use);
      first &= last < 0 || (last == 0 && part.expression().form().unit == Unit.ALU);
    }
    aluFirst = first;
    valueSteps = use.valueSteps();
    webSteps = new int[use.web == null ? 0 : use.writers.size()];
    Arrays.setAll(webSteps, i -> use.registerSteps(use.writers.get(i)));
    valueView = use.value == null ? Term.WHOLE_BUS : use.value.seenBy(use);
    valuePattern = Ports.pattern(valueView);
    webView = use.web == null ? Term.WHOLE_BUS : use.web.view(use);
    webPattern = Ports.pattern(webView);
    relayWords = use.usedWords > 2 ? Chip.BUS_WORDS : 2;
    index = use.index == null ? null : new Feed(use.index, alternative);
  }

  /** Tells whether the turnaround register, which carries one long word, can relay it. */
  boolean fitsTurnaround() {
    return relayWords == 2 || use.access().words() <= 2;
  }
}
