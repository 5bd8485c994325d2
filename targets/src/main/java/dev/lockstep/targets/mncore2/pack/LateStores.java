package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites code so that its stores to a local memory that it also reads come in batches. A store
 * blocks all reads for two steps, which a batch pays only once.
 */
final class LateStores {
  /** The words that may wait in registers. */
  private static final int BATCH_WORDS = 256;

  private final Set<Memory> read = EnumSet.noneOf(Memory.class);
  private final List<Instruction> rewritten = new ArrayList<>();
  private final List<Instruction> waiting = new ArrayList<>();
  private final List<Reach> waitingCells = new ArrayList<>();
  private final IdentityHashMap<Instruction.Issue, Instruction.Issue> renewed =
      new IdentityHashMap<>();
  private int waitingWords;
  private int stores;

  private LateStores() {}

  /** Returns the other form of some instructions, or none if they have no such stores. */
  static List<Instruction> of(List<Instruction> instructions) {
    LateStores late = new LateStores();
    for (Instruction instruction : instructions) {
      for (Instruction.Issue issue : instruction.alternatives().getFirst()) {
        for (Term input : issue.expression().inputs()) {
          late.read.add(
              input.isIn(Memory.LM0) ? Memory.LM0 : input.isIn(Memory.LM1) ? Memory.LM1 : Memory.T);
        }
      }
    }
    late.read.remove(Memory.T);
    if (late.read.isEmpty() || instructions.getFirst().gap() != Instruction.NO_GAP) {
      return List.of();
    }
    instructions.forEach(late::add);
    late.flush();
    return late.stores > 1 ? late.rewritten : List.of();
  }

  private boolean canWait(Term term) {
    Step.Access access = requireNonNull(term.access());
    Gate gate = term.gate();
    return term.name() == null
        && read.contains(access.memory())
        && !access.indirect()
        && (gate == null || gate.isFixed());
  }

  private void add(Instruction instruction) {
    if (waitingWords >= BATCH_WORDS || meetsWaiting(instruction)) {
      flush();
    }
    List<Instruction.Issue> first = instruction.alternatives().getFirst();
    List<Term> destinations = new ArrayList<>(first.getLast().expression().destinations());
    boolean single = first.size() == 1 || first.getLast().late();
    Term store =
        single ? destinations.stream().filter(this::canWait).findFirst().orElse(null) : null;
    if (store != null) {
      int words = Math.max(2, requireNonNull(store.access()).words());
      boolean wide = words == Chip.BUS_WORDS;
      Term value = requireNonNull(Term.parse("%late_store_" + ++stores + (wide ? ":ll" : "")));
      destinations.set(destinations.indexOf(store), value);
      Instruction.Issue copy =
          new Instruction.Issue(
              Copies.byAlu(value, store), false, first.getLast().forwarded(), null);
      waiting.add(
          new Instruction(List.of(List.of(copy)), instruction.span(), "", Instruction.NO_GAP));
      waitingCells.add(Reach.of(store, true));
      waitingWords += words * Chip.CYCLES;
    }
    List<List<Instruction.Issue>> alternatives = new ArrayList<>();
    for (List<Instruction.Issue> way : instruction.alternatives()) {
      List<Instruction.Issue> issues = new ArrayList<>();
      for (Instruction.Issue issue : way) {
        boolean changed = store != null && issues.size() == way.size() - 1;
        issues.add(
            renew(issue, changed ? issue.expression().writing(destinations) : issue.expression()));
      }
      alternatives.add(issues);
    }
    rewritten.add(
        new Instruction(alternatives, instruction.span(), instruction.note(), Instruction.NO_GAP));
  }

  private Instruction.Issue renew(Instruction.Issue old, Expression expression) {
    Instruction.@Nullable Issue[] forwarded = old.forwarded().clone();
    Arrays.setAll(forwarded, unit -> renewed.get(old.forwarded()[unit]));
    Instruction.Issue issue =
        new Instruction.Issue(expression, old.late(), forwarded, renewed.get(old.sender()));
    renewed.put(old, issue);
    return issue;
  }

  private boolean meetsWaiting(Instruction instruction) {
    for (List<Instruction.Issue> way :
        waiting.isEmpty() ? List.<List<Instruction.Issue>>of() : instruction.alternatives()) {
      for (Instruction.Issue issue : way) {
        for (Reach reach : issue.expression().reaches()) {
          if (waitingCells.stream().anyMatch(reach::meets)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private void flush() {
    rewritten.addAll(waiting);
    waiting.clear();
    waitingCells.clear();
    waitingWords = 0;
  }
}
