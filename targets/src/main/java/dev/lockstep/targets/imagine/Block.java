package dev.lockstep.targets.imagine;

import dev.lockstep.imagine.isa.Opcode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Straight-line work of the clusters. */
final class Block {
  /** How many loops it is inside, beside the one over the work-items. */
  final int depth;

  /** What has an effect, in the order of the program. All else is reached from there. */
  final List<Task> effects = new ArrayList<>();

  /** The accesses to each area, in the order of the program. */
  final Map<Area, List<Task>> accesses = new LinkedHashMap<>();

  Block(int depth) {
    this.depth = depth;
  }

  /** Lists the tasks that are needed, each after all that it follows and as late as can be. */
  List<Task> tasks() {
    Set<Task> done = new LinkedHashSet<>();
    effects.forEach(effect -> visit(effect, done));
    return List.copyOf(done);
  }

  private static void visit(Task task, Set<Task> done) {
    if (task != Task.ZERO && !done.contains(task)) {
      task.orders.forEach(order -> visit(order.earlier(), done));
      // Words that come from nowhere are fetched last, so that they wait least.
      task.operands.stream()
          .sorted(Comparator.comparing(Block::isFetch))
          .forEach(operand -> visit(operand, done));
      if (done.add(task) && task.spill != null) {
        done.add(task.spill);
      }
    }
  }

  private static boolean isFetch(Task task) {
    return task.operands.isEmpty()
        || (task.operands.getFirst() == Task.ZERO && task.opcode == Opcode.SPREAD);
  }
}
