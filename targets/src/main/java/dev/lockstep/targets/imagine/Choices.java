package dev.lockstep.targets.imagine;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.schedule.Alternative;
import dev.lockstep.compiler.schedule.Claim;
import dev.lockstep.compiler.schedule.DependenceGraph;
import dev.lockstep.compiler.schedule.Latency;
import dev.lockstep.compiler.schedule.ModuloScheduler;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A block as a problem for the scheduler. A task's alternatives are the units that can do it, and
 * for a commutative one both ways round.
 */
final class Choices {
  /** The tasks that are issued, by their numbers in the graph, and then the residents. */
  final List<Task> tasks;

  final int issued;
  final Description machine;
  final DependenceGraph graph = new DependenceGraph();
  final ModuloScheduler scheduler;

  /** The least interval that the units and the recurrences allow. */
  final int bound;

  /** The least length of a block whose iterations do not overlap, and otherwise 0. */
  final int chain;

  private final Map<Task, Integer> numbers = new HashMap<>();
  private final List<List<Way>> ways = new ArrayList<>();

  /** A unit, and whether the first two operands change places. */
  record Way(Unit unit, boolean isSwapped) {
    RegisterFile file(int operand) {
      return unit.inputs().get(isSwapped && operand < 2 ? 1 - operand : operand);
    }
  }

  /** Takes the ports that each task of a stream may use, and whether iterations overlap. */
  Choices(Block block, Description machine, Ports ports, boolean overlaps) {
    this.machine = machine;
    tasks = block.tasks().stream().sorted(Comparator.comparing(task -> task.isResident)).toList();
    issued = (int) tasks.stream().filter(task -> !task.isResident).count();
    tasks.forEach(task -> numbers.put(task, numbers.size()));
    List<DependenceGraph.Edge> ties = new ArrayList<>();
    for (Task task : tasks.subList(0, issued)) {
      ways.add(
          ways(task, task.channel == null ? machine.units(task.opcode.kind()) : ports.of(task)));
      int number =
          graph.add(
              ways.getLast().stream().map(way -> alternative(task.opcode, way.unit())).toList());
      for (Task operand : task.operands) {
        if (operand != Task.ZERO && !operand.isResident) {
          graph.depend(number(operand), number, machine.latency(operand.opcode));
        }
      }
      for (Task.Order order : task.orders) {
        graph.depend(number(order.earlier()), number, order.latency());
        if (order.isExact()) {
          ties.add(
              new DependenceGraph.Edge(
                  number, number(order.earlier()), Latency.of(-order.latency()), 0));
        }
      }
    }
    if (overlaps) {
      block.accesses.forEach(this::recur);
    }
    scheduler = new ModuloScheduler(graph, ties);
    bound = scheduler.bound();
    chain = overlaps ? 0 : graph.lowerBound();
  }

  private static List<Way> ways(Task task, List<Unit> units) {
    List<Boolean> swaps = task.opcode.isCommutative() ? List.of(false, true) : List.of(false);
    return units.stream().flatMap(unit -> swaps.stream().map(swap -> new Way(unit, swap))).toList();
  }

  private Alternative alternative(Opcode opcode, Unit unit) {
    List<Claim> claims = new ArrayList<>();
    for (int i = 0; i < machine.interval(unit.kind()); i++) {
      claims.add(Claim.exclusive(2 * unit.id(), i));
    }
    // Only where latencies differ can two results of a unit want its bus at once.
    if (unit.kind() == Unit.Kind.ADDER || unit.kind() == Unit.Kind.DIVIDER) {
      claims.add(Claim.exclusive(2 * unit.id() + 1, machine.latency(opcode) - 1));
    }
    return new Alternative(
        claims, Math.max(machine.latency(opcode), machine.interval(unit.kind())));
  }

  /**
   * All iterations share an array that has one address, so each must be done before the next
   * writes.
   */
  private void recur(Area area, List<Task> accesses) {
    List<Task> live = accesses.stream().filter(numbers::containsKey).toList();
    if (area.base == Area.FLOATING) {
      return;
    }
    Set<Task> followed =
        live.stream()
            .flatMap(task -> task.orders.stream())
            .map(Task.Order::earlier)
            .collect(Collectors.toSet());
    for (Task write : live) {
      if (write.hasEffect()
          && write.orders.stream().noneMatch(order -> order.earlier().hasEffect())) {
        live.stream()
            .filter(last -> !followed.contains(last))
            .forEach(last -> graph.depend(number(last), number(write), Latency.of(1), 1));
      }
    }
  }

  int number(Task task) {
    return requireNonNull(numbers.get(task));
  }

  List<Way> ways(int operation) {
    return ways.get(operation);
  }
}
