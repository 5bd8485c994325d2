package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Guards;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Overlay;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.imagine.isa.Description;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Streams are gathered before the kernel runs, so a load cannot see its work-item's earlier store.
 * Where the two may meet in a launch, the stored value is passed on in registers.
 */
final class Forwarding extends Rewriter {
  private final Survey survey;
  private final Description machine;
  private final Map<Memory, List<Guarded>> stores = new HashMap<>();

  private long selections;

  private record Guarded(Node.Store store, List<Value> conditions) {}

  /** Takes a flat kernel. */
  Forwarding(Kernel kernel, Survey survey, Description machine) {
    super(kernel, ImagineArithmetic.INSTANCE);
    this.survey = survey;
    this.machine = machine;
  }

  @Override
  protected void body() {
    for (Node outer : kernel.body().nodes()) {
      node(outer);
      List<Value> conditions =
          outer instanceof Node.If branch ? Guards.conjuncts(branch.condition()) : List.of();
      List<Node> inner = outer instanceof Node.If branch ? branch.then().nodes() : List.of(outer);
      for (Node node : inner) {
        if (node instanceof Node.Store store && !Preparation.isOnChip(store.place(), survey)) {
          stores
              .computeIfAbsent(store.place().memory(), _ -> new ArrayList<>())
              .add(new Guarded(store, conditions));
        } else if (node instanceof Node.Load load) {
          outer.results().forEach(result -> forward(load.place(), conditions, result));
        }
      }
    }
  }

  private void forward(Access place, List<Value> conditions, Value result) {
    for (Guarded earlier : candidates(place)) {
      Access written = earlier.store().place();
      List<Value> both =
          Stream.concat(conditions.stream(), earlier.conditions().stream())
              .filter(survey::isPositional)
              .toList();
      if (!survey.mayOverlap(written, place, both)) {
        continue;
      }
      Shortages.requireHope(kernel, ++selections, machine);
      out.at(place.span());
      Value isMade =
          get(earlier.conditions()).stream()
              .reduce(out.truth(true), (a, b) -> out.apply(Op.AND, a, b));
      Value after =
          new Overlay(out)
              .after(get(written), get(earlier.store().value()), get(place), get(result));
      set(result, out.select(isMade, after, get(result)));
    }
  }

  /**
   * Returns the stores that are not plainly elsewhere, from the last that surely covers a place.
   */
  private List<Guarded> candidates(Access place) {
    List<Guarded> found = new ArrayList<>();
    for (Guarded earlier : stores.getOrDefault(place.memory(), List.of()).reversed()) {
      Access written = earlier.store().place();
      if (!written.isApartFrom(place)) {
        found.add(earlier);
      }
      if (written.isSameAs(place) && earlier.conditions().isEmpty()) {
        break;
      }
    }
    return found.reversed();
  }

  /** A forwarded value need not be in the range that the load had. */
  @Override
  protected boolean keepsRanges() {
    return false;
  }
}
