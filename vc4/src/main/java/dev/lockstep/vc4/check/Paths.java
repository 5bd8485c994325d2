package dev.lockstep.vc4.check;

import static dev.lockstep.vc4.isa.Instruction.NONE;

import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.Register;
import dev.lockstep.vc4.isa.Unit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The graph of what can run after what. A conditional branch goes both ways, and one through a
 * register goes wherever {@link Links} finds that the register can point.
 */
final class Paths {
  /** A step after which execution leaves the code, at a byte offset. */
  record Exit(Step step, long offset, boolean byBranch) {}

  /** Branches in each other's delay slots can multiply the steps of a word. */
  private static final int MAX_STEPS = 1 << 21;

  private static final int MAX_TABLE_WORDS = 1024;

  final List<Exit> exits = new ArrayList<>();

  /** The branches with a target that is computed, read from memory or absolute. */
  final BitSet unfollowed = new BitSet();

  /** The steps at which a path begins. */
  final List<Step> starts = new ArrayList<>();

  private final long[] words;
  private final BitSet data;
  private final Links links = new Links(this);
  private final Map<Step, Step> steps = new LinkedHashMap<>();
  private final Deque<Step> unexplored = new ArrayDeque<>();
  private final BitSet named = new BitSet();
  private final BitSet visited = new BitSet();
  private final Map<Integer, Set<Long>> targets = new HashMap<>();
  private final Map<Integer, List<Step>> lastSlots = new HashMap<>();

  /** Follows the entries, and then starts again at each word that no path has come to. */
  Paths(long[] words, BitSet data, Collection<Integer> entries) {
    this.words = words;
    this.data = data;
    findNamed();
    entries.forEach(named::set);
    for (int entry : entries) {
      start(entry, true);
    }
    for (int i = 0; i < words.length; i = visited.nextClearBit(i + 1)) {
      if (!visited.get(i)) {
        start(i, false);
      }
    }
    for (int branch : lastSlots.keySet()) {
      boolean lost = !links.isComplete() && at(branch).read(Register.FILE_A) != NONE;
      if (lost || !targets.containsKey(branch)) {
        unfollowed.set(branch);
      }
    }
  }

  Collection<Step> steps() {
    return steps.values();
  }

  /** Returns a word, of which those before a path's start do nothing. */
  Instruction at(int index) {
    return index == NONE ? Instruction.NOP : new Instruction(words[index]);
  }

  /** Returns the branch that made the latest jump on the first path that was found to a step. */
  int branchInto(Step step) {
    Step jump = step;
    while (jump.from != null && jump.from.index + 1 == jump.index) {
      jump = jump.from;
    }
    return jump.from == null ? jump.index : jump.from.branchCandidate();
  }

  private void start(int index, boolean reached) {
    if (index >= words.length || data.get(index)) {
      return;
    }
    starts.add(intern(Step.entry(index, reached)));
    do {
      while (!unexplored.isEmpty()) {
        explore(unexplored.removeFirst());
      }
    } while (links.spread());
  }

  private Step intern(Step step) {
    Step known = steps.putIfAbsent(step, step);
    if (known == null) {
      step.number = steps.size() - 1;
      visited.set(step.index);
      unexplored.add(step);
    }
    return known == null ? step : known;
  }

  private void explore(Step step) {
    links.visit(step);
    if (at(step.before(Chip.END_DELAY_SLOTS)).endsThread()) {
      return;
    }
    int index = step.branchCandidate();
    Instruction branch = at(index);
    if (!branch.alwaysBranches()) {
      connect(step, (step.index + 1L) * Chip.INSTRUCTION_BYTES, false);
    }
    if (branch.isBranch()) {
      lastSlots.computeIfAbsent(index, _ -> new ArrayList<>()).add(step);
      for (long target : targets.getOrDefault(index, Set.of())) {
        connect(step, target, true);
      }
      long relative = branch.branchTarget(index * Chip.INSTRUCTION_BYTES);
      if (isDirect(branch)) {
        addTarget(index, relative);
      } else if (Field.BRANCH_RELATIVE.isSet(branch.word())) {
        addTable(index, relative);
      }
    }
  }

  private static boolean isDirect(Instruction instruction) {
    return instruction.isBranch()
        && Field.BRANCH_RELATIVE.isSet(instruction.word())
        && !Field.BRANCH_ADDS_REGISTER.isSet(instruction.word());
  }

  /**
   * Takes a branch to a base plus an unknown index to use a jump table. Its cases follow each other
   * from the base, each ends in a jump, and no other branch names them.
   */
  void addTable(int branch, long base) {
    unfollowed.set(branch);
    if (base < 0 || base % Chip.INSTRUCTION_BYTES != 0 || steps.size() >= MAX_STEPS) {
      return;
    }
    long first = base / Chip.INSTRUCTION_BYTES;
    for (long i = first; i < Math.min(words.length, first + MAX_TABLE_WORDS); i++) {
      if (data.get((int) i) || (i > first && named.get((int) i))) {
        return;
      }
      long jump = i - 1 - Chip.BRANCH_DELAY_SLOTS;
      if (i == first || (jump >= first && at((int) jump).alwaysBranches())) {
        addTarget(branch, i * Chip.INSTRUCTION_BYTES);
      }
    }
  }

  /** Finds the words that direct branches lead to, and those that links point at. */
  private void findNamed() {
    for (int i = 0; i < words.length; i++) {
      Instruction instruction = data.get(i) ? Instruction.NOP : at(i);
      long target = instruction.branchTarget(i * Chip.INSTRUCTION_BYTES) / Chip.INSTRUCTION_BYTES;
      if (isDirect(instruction) && target >= 0 && target < words.length) {
        named.set((int) target);
      }
      if (instruction.isBranch() && instruction.written(Unit.ADD) != NONE) {
        named.set(i + 1 + Chip.BRANCH_DELAY_SLOTS);
      }
    }
  }

  void addTarget(int branch, long offset) {
    if (targets.computeIfAbsent(branch, _ -> new LinkedHashSet<>()).add(offset)) {
      for (Step step : lastSlots.getOrDefault(branch, List.of())) {
        connect(step, offset, true);
      }
    }
  }

  private void connect(Step from, long offset, boolean byBranch) {
    long index = offset / Chip.INSTRUCTION_BYTES;
    if (offset < 0
        || offset % Chip.INSTRUCTION_BYTES != 0
        || index >= words.length
        || data.get((int) index)) {
      exits.add(new Exit(from, offset, byBranch));
    } else if (byBranch && steps.size() >= MAX_STEPS) {
      unfollowed.set(from.branchCandidate());
    } else {
      Step to = intern(from.followedBy((int) index));
      from.next.add(to);
      links.connect(from, to);
    }
  }
}
