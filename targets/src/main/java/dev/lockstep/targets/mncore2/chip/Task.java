package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.mncore2.tensor.Layout;
import dev.lockstep.mncore2.tensor.Placement;
import dev.lockstep.targets.mncore2.Extents;
import dev.lockstep.targets.mncore2.Problem;
import dev.lockstep.targets.mncore2.chip.formula.Formula;
import dev.lockstep.targets.mncore2.chip.formula.Lifter;
import dev.lockstep.targets.mncore2.chip.move.Dram;
import dev.lockstep.targets.mncore2.chip.move.DramGuard;
import dev.lockstep.targets.mncore2.chip.move.LocalMemories;
import dev.lockstep.targets.mncore2.chip.move.Slot;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A problem as the planner sees it: its outputs as stages, and the homes of its tensors. */
final class Task {
  final Problem problem;
  final Formula formula;
  final Assumptions known;
  final LocalMemories memories = new LocalMemories();
  final List<Output> outputs = new ArrayList<>();

  private final Map<Parameter, Home> homes = new LinkedHashMap<>();
  private final Map<List<Object>, Value> variables = new HashMap<>();

  Task(Problem problem) {
    this.problem = problem;
    Arithmetic arithmetic = MnCore2Arithmetic.INSTANCE;
    Kernel kernel = problem.kernel();
    formula = Lifter.lift(kernel, problem.grid(), arithmetic);
    known = new Assumptions(formula.builder().finish(kernel.signature()), arithmetic);
    for (Parameter parameter : kernel.signature().parameters()) {
      if (parameter.isBuffer()) {
        add(parameter, requireNonNull(problem.placement(requireNonNull(parameter.memory()))));
      }
    }
    for (Parameter parameter : homes.keySet()) {
      if (parameter.kind() == Parameter.Kind.OUTPUT
          && formula.stores().stream()
              .noneMatch(store -> store.place().memory().equals(parameter.memory()))) {
        throw Formula.refusal(parameter.span(), "the kernel never writes this output");
      }
    }
    while (outputs.size() < formula.stores().size()) {
      Formula.Store store = formula.stores().get(outputs.size());
      Tolerance tolerance = problem.tolerance(store.place().memory());
      try {
        outputs.add(
            new Output(
                formula,
                store,
                place -> home(place, store),
                new Sensitivity(formula, known, store.value(), tolerance),
                memories,
                problem.contest()));
      } catch (Accesses.Unaligned unaligned) {
        homes.computeIfPresent(parameter(unaligned.access), (_, home) -> home.staged(memories));
      }
    }
  }

  private void add(Parameter parameter, Placement placement) {
    Memory memory = placement.memory();
    if (!memory.isLocal() && (memory != Memory.DRAM || placement.address() % Dram.ALIGNMENT != 0)) {
      throw Formula.refusal(
          placement.span(),
          "a tensor must be in LM0, in LM1, or in DRAM at a multiple of " + Dram.ALIGNMENT);
    }
    Home home = Home.of(placement, parameter.kind() == Parameter.Kind.INPUT);
    boolean hasSpareWord =
        !placement.layout().uses(Layout.Coordinate.W) && placement.type().bits() == Integer.SIZE;
    if (parameter.kind() == Parameter.Kind.OUTPUT && hasSpareWord && !problem.contest()) {
      // Results are read as long words, so no half of one is left unwritten.
      home.idle()[Slot.WORD] = Slot.COPY;
    }
    homes.put(parameter, home);
    if (memory.isLocal()) {
      memories.take(memory, placement.address(), 2 * Extents.longWords(placement));
    }
  }

  private Parameter parameter(Access place) {
    return homes.keySet().stream()
        .filter(parameter -> place.memory().equals(parameter.memory()))
        .findFirst()
        .orElseThrow(() -> Formula.refusal(place.span(), "this memory is not one of the tensors"));
  }

  @SuppressWarnings("ReferenceEquality")
  private Home home(Access place, Formula.Store store) {
    Parameter parameter = parameter(place);
    if (parameter.kind() == Parameter.Kind.OUTPUT && place != store.place()) {
      throw Formula.refusal(
          place.span(),
          "'"
              + parameter.name()
              + "' is an output, and has no values to read; an input is a const pointer");
    }
    if (parameter.kind() == Parameter.Kind.INPUT && place == store.place()) {
      throw Formula.refusal(place.span(), "'" + parameter.name() + "' is an input");
    }
    return requireNonNull(homes.get(parameter));
  }

  List<Home> stagedInputs() {
    return homes.entrySet().stream()
        .filter(
            each ->
                each.getKey().kind() == Parameter.Kind.INPUT && each.getValue().staging() != null)
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Returns a guard for the writes to an output, which knows the other tensors in DRAM. */
  @SuppressWarnings("ReferenceEquality")
  DramGuard guard(Placement output) {
    return new DramGuard(
        output.address(),
        homes.values().stream()
            .map(Home::placement)
            .filter(other -> other != output && other.memory() == Memory.DRAM)
            .toList());
  }

  /** Returns a leaf of a type that is the same whenever its number is. */
  Value variable(Type type, int number) {
    return variables.computeIfAbsent(List.of(type, number), _ -> formula.variable(type));
  }
}
