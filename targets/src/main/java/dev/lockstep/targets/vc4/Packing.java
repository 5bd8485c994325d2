package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.core.Progress;
import dev.lockstep.targets.vc4.Scheduling.Bundle;
import dev.lockstep.vc4.isa.Chip;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Packs steps into instructions. Order and registers depend on each other, so it tries ever more
 * cautious orders until the registers suffice, and then schedules once more with the real ports.
 */
final class Packing {
  private static final int PER_FILE = Chip.FILE_REGISTERS - 1;

  /** Spilling leaves some registers over, which a better order of the steps can use. */
  private static final int PER_FILE_WHEN_SPILLING = PER_FILE - 2;

  /** How many steps one may overtake, from the boldest try on. */
  private static final List<Integer> WINDOWS = List.of(64, 16, 4);

  private Packing() {}

  /** Returns the code with real registers, in the best order that they suffice for. */
  static Code allocate(Code code, Spilling spilling) {
    Code ordered = reordered(code, WINDOWS.getFirst(), spilling);
    if (ordered != null) {
      return ordered;
    }
    Allocation plain = new Allocation(code, PER_FILE_WHEN_SPILLING, spilling::isPinned, Map.of());
    while (!plain.evicted().isEmpty()) {
      spilling.spill(plain.evicted());
      plain = new Allocation(code, PER_FILE_WHEN_SPILLING, spilling::isPinned, Map.of());
    }
    for (int window : WINDOWS.subList(1, WINDOWS.size())) {
      ordered = reordered(code, window, spilling);
      if (ordered != null) {
        return ordered;
      }
    }
    plain.apply();
    return code;
  }

  /** Schedules a copy and then allocates it. Returns null if that would spill to memory. */
  private static @Nullable Code reordered(Code given, int window, Spilling spilling) {
    Code code = given.copy();
    int[] writers = code.writers();
    IdentityHashMap<Step, Step> partners = new IdentityHashMap<>();
    for (Block block : code.blocks.subList(1, code.blocks.size())) {
      List<Step> order = new ArrayList<>();
      List<Bundle> bundles =
          new Scheduling(code.steps(block), block.taken != null, window, Budget.QUICK).bundles();
      for (Bundle bundle : bundles) {
        List<Step> units =
            bundle.steps().stream().filter(step -> step.kind() != Step.Kind.RECEIVE).toList();
        units.forEach(
            step -> partners.put(step, units.get(units.size() - 1 - units.indexOf(step))));
        order.addAll(bundle.steps());
      }
      // LINK is also a spare register of the allocation, so the step that fills it stays the last.
      order.sort(Comparator.comparing(step -> step.target() == Place.LINK));
      if (block.taken != null && block.taken.number > block.number) {
        order.addAll(
            harmless(code.steps(requireNonNull(block.next)), Listing.padding(bundles), writers));
      }
      code.replace(block, order);
    }
    Cleaning.forward(code, List.of(Place.R4, Place.R5));
    IntPredicate pinned = register -> register >= given.registers() || spilling.isPinned(register);
    while (true) {
      Allocation allocation = new Allocation(code, PER_FILE, pinned, partners);
      if (allocation.evicted().isEmpty()) {
        allocation.apply();
        return code;
      }
      if (!allocation.evicted().stream()
          .allMatch(life -> life.isConstant() && !pinned.test(life.number))) {
        return null;
      }
      Spilling.reload(code, allocation.evicted());
    }
  }

  /** The budget goes to the blocks by how much of the time they are guessed to take. */
  static List<List<Bundle>> schedule(Code code, Budget budget) {
    ToDoubleFunction<Block> time = block -> block.weight * code.steps(block).size();
    double total = code.blocks.stream().mapToDouble(time).sum();
    List<List<Bundle>> bundles = new ArrayList<>();
    try (Progress progress = Progress.of("scheduling")) {
      for (Block block : code.blocks) {
        progress.at(block.number, code.blocks.size());
        Budget share = budget.part(time.applyAsDouble(block) / total);
        bundles.add(
            new Scheduling(code.steps(block), block.taken != null, Integer.MAX_VALUE, share)
                .bundles());
      }
    }
    return bundles;
  }

  /**
   * Takes steps out of the block after a branch, for its delay slots. They run either way, so each
   * is the only one to write its register, and does nothing else.
   */
  private static List<Step> harmless(List<Step> steps, int wanted, int[] writers) {
    List<Step> taken = new ArrayList<>();
    Set<Place> late = new HashSet<>();
    for (Iterator<Step> rest = steps.iterator(); rest.hasNext() && taken.size() < wanted; ) {
      Step step = rest.next();
      boolean isPlain =
          step.kind() == Step.Kind.OPERATION
              && !step.isConditional()
              && step.target().isVirtual()
              && writers[step.target().number] == 1;
      if (isPlain
          && step.sources().stream()
              .allMatch(source -> source.isValue() && !late.contains(source))) {
        taken.add(step);
        rest.remove();
      }
      late.add(step.target());
    }
    return taken;
  }
}
