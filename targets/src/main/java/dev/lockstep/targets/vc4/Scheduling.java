package dev.lockstep.targets.vc4;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.schedule.Alternative;
import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.compiler.schedule.Claim;
import dev.lockstep.compiler.schedule.DependenceGraph;
import dev.lockstep.compiler.schedule.Placer;
import dev.lockstep.compiler.schedule.Reservations;
import dev.lockstep.compiler.schedule.Schedule;
import dev.lockstep.compiler.schedule.Scheduler;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.Unit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Describes a block to the shared scheduler, and turns the answer into instructions. It runs twice:
 * on virtual registers, to find an order to allocate in, and on real ones with all their ports.
 */
final class Scheduling {
  /** The lookups that a TMU can be trusted to hold. */
  private static final int TMU_DEPTH = 4;

  /** What is allowed for a lookup. The QPU stalls if it takes longer, so no nop waits for it. */
  private static final int TMU_LATENCY = 28;

  private static final int PORT_LATENCY = 3;

  /** The parts of an instruction. */
  private enum Part {
    ADD,
    MUL,
    READ_A,
    READ_B,
    WRITE_A,
    WRITE_B,
    SIGNAL,
    PERIPHERAL;

    Claim whole() {
      return Claim.exclusive(ordinal(), 0);
    }

    Claim with(long token) {
      return new Claim(ordinal(), 0, token);
    }
  }

  /** The steps of one instruction, that of ADD first. A nop has none. */
  record Bundle(List<Step> steps) {}

  /** A step must come some instructions after another, whatever the schedule. */
  private record Hazard(int earlier, int distance) {}

  private final List<Step> steps;
  private final DependenceGraph graph = new DependenceGraph();
  private final List<List<Hazard>> hazards = new ArrayList<>();
  private final Map<Object, Integer> writers = new HashMap<>();
  private final Map<Object, List<Integer>> readers = new HashMap<>();
  private final List<List<Integer>> requests = List.of(new ArrayList<>(), new ArrayList<>());
  private final List<List<Integer>> receipts = List.of(new ArrayList<>(), new ArrayList<>());
  private final Schedule schedule;

  /** Takes the most steps that one may overtake, which bounds the registers that this needs. */
  Scheduling(List<Step> steps, boolean branches, int window, Budget budget) {
    this.steps = steps;
    for (int i = 0; i < steps.size(); i++) {
      graph.add(alternatives(steps.get(i)));
      hazards.add(new ArrayList<>());
      depend(i, steps.get(i));
      if (i >= window) {
        graph.depend(i - window, i, 0);
      }
    }
    if (branches) {
      // The last instructions are the delay slots, so the flags must be set before them.
      int branch = graph.add(List.of(new Alternative(List.of(), Chip.BRANCH_DELAY_SLOTS)));
      graph.depend(requireNonNull(writers.get(Part.SIGNAL)), branch, 1);
    }
    Reservations reservations = new Reservations(Part.values().length);
    schedule = Scheduler.schedule(graph, reservations, Placer.ANYWHERE, budget);
  }

  private static List<Alternative> alternatives(Step step) {
    List<Claim> claims = new ArrayList<>();
    Place target = step.target();
    if (target.kind == Place.Kind.FILE_A || target.kind == Place.Kind.FILE_B) {
      claims.add((target.kind == Place.Kind.FILE_A ? Part.WRITE_A : Part.WRITE_B).whole());
    }
    if (step.changed() == Place.R4 || Place.TMUS.contains(target) || isShared(step)) {
      claims.add(Part.PERIPHERAL.whole());
    }
    List<Part> eitherPort = List.of(Part.READ_A);
    Place either = null;
    for (Place source : step.sources()) {
      switch (source.kind) {
        case FILE_A -> claims.add(Part.READ_A.with(source.number));
        case FILE_B -> claims.add(Part.READ_B.with(source.number));
        case IMMEDIATE -> claims.addAll(immediate(source.number));
        case EITHER_FILE -> {
          either = source;
          eitherPort = List.of(Part.READ_A, Part.READ_B);
        }
        default -> {}
      }
    }
    List<Alternative> alternatives = new ArrayList<>();
    for (List<Claim> unit : units(step)) {
      for (Part port : eitherPort) {
        List<Claim> all = new ArrayList<>(unit);
        all.addAll(claims);
        all.addAll(either == null ? List.of() : List.of(port.with(either.number)));
        alternatives.add(new Alternative(all, 1));
      }
    }
    return alternatives;
  }

  private static List<Claim> immediate(int code) {
    return List.of(Part.READ_B.with(~code), Part.SIGNAL.with(0));
  }

  private static List<List<Claim>> units(Step step) {
    return switch (step.kind()) {
      case OPERATION -> List.of(List.of((isOfAdd(step) ? Part.ADD : Part.MUL).whole()));
      case MOVE -> List.of(List.of(Part.MUL.whole()), List.of(Part.ADD.whole()));
      case CONSTANT -> List.of(List.of(Part.ADD.whole(), Part.MUL.whole(), Part.SIGNAL.whole()));
      case ROTATE -> List.of(List.of(Part.MUL.whole(), Part.READ_B.whole(), Part.SIGNAL.whole()));
      case RECEIVE -> List.of(List.of(Part.SIGNAL.whole()));
    };
  }

  private static boolean isOfAdd(Step step) {
    return step.op() != null && step.op().unit() == Unit.ADD;
  }

  private static boolean isShared(Step step) {
    return step.target().isShared() || step.sources().stream().anyMatch(Place::isShared);
  }

  /** The flags go by the name of {@link Part#SIGNAL}, and all that is shared by that of the VPM. */
  private void depend(int index, Step step) {
    for (Place source : step.sources()) {
      if (!source.isStream() && source.kind != Place.Kind.IMMEDIATE) {
        read(source, index);
      }
    }
    if (step.isConditional()) {
      read(Part.SIGNAL, index);
    }
    if (step.kind() == Step.Kind.RECEIVE) {
      // A store may not start before the loads that precede it have their values.
      read(Place.VPM, index);
      graph.depend(requests.get(step.number()).getLast(), index, TMU_LATENCY);
      hazards.get(index).add(new Hazard(requests.get(step.number()).getLast(), 1));
      receipts.get(step.number()).add(index);
    }
    int tmu = Place.TMUS.indexOf(step.target());
    if (tmu >= 0) {
      int earlier = requests.get(tmu).size() - TMU_DEPTH;
      if (earlier >= 0) {
        order(receipts.get(tmu).get(earlier), index, 1);
      }
      requests.get(tmu).add(index);
    }
    if (step.setsFlags()) {
      write(Part.SIGNAL, index);
    }
    if (isShared(step)) {
      write(Place.VPM, index);
    }
    if (step.target() == Place.UNIFORM_POINTER || step.sources().contains(Place.UNIFORM)) {
      write(Place.UNIFORM, index);
    }
    if (step.target() != Place.NOTHING && !step.target().isShared()) {
      write(step.changed(), index);
    }
  }

  private void read(Object place, int index) {
    Integer writer = writers.get(place);
    if (writer != null) {
      Step earlier = steps.get(writer);
      boolean isLate = earlier.target().isInFile() || steps.get(index).kind() == Step.Kind.ROTATE;
      order(
          writer, index, place == earlier.changed() && isLate ? 2 : latency(earlier, place, index));
    }
    readers.computeIfAbsent(place, _ -> new ArrayList<>()).add(index);
  }

  private void write(Object place, int index) {
    Integer writer = writers.put(place, index);
    if (writer != null) {
      order(writer, index, latency(steps.get(writer), place, index));
    }
    for (int reader : Objects.requireNonNullElse(readers.remove(place), List.<Integer>of())) {
      if (reader != index) {
        order(reader, index, 0);
      }
    }
  }

  private int latency(Step earlier, Object place, int later) {
    Place target = earlier.target();
    boolean isSlow =
        (place == Place.R4 && target != Place.R4)
            || (place == Place.UNIFORM && target == Place.UNIFORM_POINTER)
            || (place == Place.VPM
                && target == Place.READ_SETUP
                && steps.get(later).sources().contains(Place.VPM));
    return isSlow ? PORT_LATENCY : 1;
  }

  private void order(int earlier, int later, int distance) {
    graph.depend(earlier, later, distance);
    hazards.get(later).add(new Hazard(earlier, distance));
  }

  /**
   * Returns the instructions, with only those nops that a hazard needs. Each keeps its steps'
   * order.
   */
  List<Bundle> bundles() {
    Map<Integer, List<Integer>> byTime = new TreeMap<>();
    for (int i = 0; i < steps.size(); i++) {
      byTime.computeIfAbsent(schedule.time(i), _ -> new ArrayList<>()).add(i);
    }
    int[] places = new int[steps.size()];
    List<Bundle> bundles = new ArrayList<>();
    for (List<Integer> together : byTime.values()) {
      for (int index : together) {
        for (Hazard hazard : hazards.get(index)) {
          while (hazard.distance() > 0
              && bundles.size() < places[hazard.earlier()] + hazard.distance()) {
            bundles.add(new Bundle(List.of()));
          }
        }
      }
      together.forEach(index -> places[index] = bundles.size());
      bundles.add(new Bundle(together.stream().map(steps::get).toList()));
    }
    return bundles;
  }
}
