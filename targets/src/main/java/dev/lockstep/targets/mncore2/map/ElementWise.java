package dev.lockstep.targets.mncore2.map;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.mncore2.Extents;
import dev.lockstep.targets.mncore2.Problem;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.pack.Code;
import dev.lockstep.targets.mncore2.pack.Packed;
import dev.lockstep.targets.mncore2.pack.Packer;
import dev.lockstep.targets.mncore2.select.Choices;
import dev.lockstep.targets.mncore2.select.Selector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Compiles a problem in which each PE works on what it holds. The ways of selecting instructions
 * are tried against each other, each packed briefly, and the best get the rest of the budget.
 */
public final class ElementWise {
  /** The most instructions, over all variants, that are packed to compare them. */
  private static final int MOST_TRIED = 3000;

  private static final double SHARE_OF_A_TRIAL = 0.015;
  private static final int MOST_TRIALS = 32;
  private static final int FINALISTS = 2;

  private final Problem problem;
  private final List<Rows> work;

  private record Variant(Choices choices, Packed packed) {}

  private ElementWise(Problem problem) {
    this.problem = problem;
    work = Rows.of(problem, Effects.of(problem.kernel()));
  }

  /**
   * Returns the shortest program that is found.
   *
   * @throws NotElementWise if the PEs would have to work together
   */
  public static Packed compile(Problem problem) {
    return new ElementWise(problem).search();
  }

  private Packed search() {
    Budget budget = problem.budget();
    Comparator<Variant> byLength = Comparator.comparingInt(variant -> variant.packed().lines());
    List<Variant> tried = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    Deque<Choices> open = new ArrayDeque<>(List.of(new Choices()));
    for (int spent = 0; !open.isEmpty() && spent < MOST_TRIED && tried.size() < MOST_TRIALS; ) {
      Choices choices = open.pop();
      if (!seen.add(choices.toString())) {
        continue;
      }
      Code code = code(choices);
      spent += code.size();
      Variant variant =
          new Variant(choices, Packer.pack(code, problem.contest(), budget.part(SHARE_OF_A_TRIAL)));
      if (tried.stream().allMatch(other -> byLength.compare(variant, other) < 0)) {
        choices.neighbours().reversed().forEach(open::push);
      }
      tried.add(variant);
    }
    tried.sort(byLength);
    List<Variant> finalists = tried.subList(0, Math.min(FINALISTS, tried.size()));
    Budget each = budget.part((1 - SHARE_OF_A_TRIAL * tried.size()) / finalists.size());
    Packed best = tried.getFirst().packed();
    for (Variant finalist : budget.isQuick() ? List.<Variant>of() : finalists) {
      Packed packed = Packer.pack(code(finalist.choices()), problem.contest(), each);
      best = packed.lines() < best.lines() ? packed : best;
    }
    return best;
  }

  private Code code(Choices choices) {
    Code code = new Code();
    code.scratch(Memory.LM0, 0, Memory.LM0.size()).scratch(Memory.LM1, 0, Memory.LM1.size());
    List<Placement> tensors =
        Stream.concat(problem.inputs().stream(), problem.outputs().stream()).toList();
    tensors.forEach(tensor -> code.keep(tensor.memory(), tensor.address(), Extents.end(tensor)));
    boolean hasCleanRegisters =
        problem.contest() && tensors.stream().allMatch(tensor -> tensor.memory().isLocal());
    Selector selector = new Selector(code, choices, hasCleanRegisters);
    for (Rows rows : work) {
      new Groups(code, selector, choices, rows, problem.overwritesInputs()).write();
    }
    if (!problem.contest() && !problem.overwritesInputs()) {
      clearSpareWords(code);
    }
    return code;
  }

  /** An output is read in long words, so a word beside a result must not stay undefined. */
  private void clearSpareWords(Code code) {
    Set<Spot> written = new TreeSet<>();
    for (Rows rows : work) {
      for (int port = 0; port < rows.results(); port++) {
        for (int row = 0; rows.words(port) == 1 && row < rows.rows().size(); row++) {
          written.add(rows.rows().get(row).get(port));
        }
      }
    }
    Map<Memory, List<Integer>> spare = new TreeMap<>();
    for (Spot spot : written) {
      Spot beside = new Spot(spot.memory(), spot.bit() ^ Integer.SIZE);
      if (!written.contains(beside)) {
        spare.computeIfAbsent(beside.memory(), _ -> new ArrayList<>()).add(beside.word());
      }
    }
    spare.forEach(
        (memory, words) -> {
          for (int first = 0; first < words.size(); first += Chip.CYCLES) {
            StringJoiner cycles = new StringJoiner(",", "zero $" + memory.letters() + "[", "]");
            for (int i = first; i < first + Chip.CYCLES; i++) {
              cycles.add(words.get(Math.min(i, words.size() - 1)).toString());
            }
            code.add(cycles.toString());
          }
        });
  }
}
