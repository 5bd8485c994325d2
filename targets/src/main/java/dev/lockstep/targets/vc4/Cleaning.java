package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Removes steps: those that nothing needs, and moves whose readers can go to the source. */
final class Cleaning {
  private Cleaning() {}

  /** Keeps the steps that have effects, and all that those and the branches depend on. */
  static void removeDead(Code code) {
    Map<Place, List<Step>> writers = new HashMap<>();
    IdentityHashMap<Step, Step> flagSetters = new IdentityHashMap<>();
    Deque<Step> work = new ArrayDeque<>();
    for (Block block : code.blocks) {
      Step setter = null;
      for (Step step : code.steps(block)) {
        if (step.isConditional()) {
          flagSetters.put(step, requireNonNull(setter));
        }
        setter = step.setsFlags() ? step : setter;
        writers.computeIfAbsent(step.target(), _ -> new ArrayList<>()).add(step);
        if (!(step.target().isVirtual() || step.setsFlags())
            || step.sources().stream().anyMatch(Place::isStream)) {
          work.add(step);
        }
      }
      if (block.taken != null) {
        work.add(requireNonNull(setter));
      }
    }
    Set<Step> live = Collections.newSetFromMap(new IdentityHashMap<>());
    while (!work.isEmpty()) {
      Step step = work.pop();
      if (live.add(step)) {
        for (Place source : step.sources()) {
          work.addAll(
              Objects.requireNonNullElse(
                  source.isVirtual() ? writers.remove(source) : null, List.of()));
        }
        if (step.isConditional()) {
          work.add(requireNonNull(flagSetters.get(step)));
        }
      }
    }
    code.blocks.forEach(block -> code.steps(block).removeIf(step -> !live.contains(step)));
  }

  /**
   * Lets the readers of a copy of r4, r5 or a uniform read that instead, while it still has the
   * value.
   */
  static void forward(Code code, List<Place> sources) {
    int[] readers = code.readers();
    for (Block block : code.blocks.subList(1, code.blocks.size())) {
      List<Step> steps = code.steps(block);
      for (int i = 0; i < steps.size(); i++) {
        Step step = steps.get(i);
        if (step.kind() == Step.Kind.MOVE
            && step.target().isVirtual()
            && !step.isConditional()
            && sources.contains(step.sources().getFirst())) {
          forward(steps, i, readers[step.target().number]);
        }
      }
      steps.removeIf(Step::isIdle);
    }
  }

  private static void forward(List<Step> steps, int index, int readers) {
    Place copy = steps.get(index).target();
    Place source = steps.get(index).sources().getFirst();
    int limit = source.isStream() ? Math.min(index + 2, steps.size()) : steps.size();
    int left = readers;
    int end = index + 1;
    for (; left > 0 && end < limit; end++) {
      Step step = steps.get(end);
      boolean reads = step.sources().contains(copy);
      left -= reads ? 1 : 0;
      boolean refuses =
          step.kind() == Step.Kind.ROTATE || (source.isStream() && !step.target().isVirtual());
      if (step.target() == copy || (reads && refuses) || (left > 0 && step.changed() == source)) {
        return;
      }
    }
    if (left == 0 && readers > 0) {
      steps.subList(index + 1, end).replaceAll(step -> step.renamed(p -> p == copy ? source : p));
      steps.set(index, Step.move(copy, copy, steps.get(index).span()));
    }
  }

  /** Gives both ends of a move one register if their lives do not overlap, the busiest first. */
  static void coalesce(Code code) {
    Life[] lives = Life.of(code);
    Map<Place, Place> merged = new HashMap<>();
    UnaryOperator<Place> survivor =
        place -> {
          Place last = place;
          for (Place next = place; next != null; next = merged.get(next)) {
            last = next;
          }
          return last;
        };
    List<Block> blocks = new ArrayList<>(code.blocks);
    blocks.sort(Comparator.comparingDouble(block -> -block.weight));
    for (Block block : blocks) {
      for (Step step : code.steps(block)) {
        if (step.kind() != Step.Kind.MOVE || step.isConditional()) {
          continue;
        }
        Place target = survivor.apply(step.target());
        Place source = survivor.apply(step.sources().getFirst());
        if (target.isVirtual()
            && source.isVirtual()
            && lives[source.number].absorb(lives[target.number])) {
          merged.put(target, source);
        }
      }
    }
    code.rename(survivor);
  }
}
