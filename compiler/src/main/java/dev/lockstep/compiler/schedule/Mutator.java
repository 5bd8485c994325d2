package dev.lockstep.compiler.schedule;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Makes small random changes to a stretch of a plan. */
final class Mutator {
  /** What {@link #change} returns if the change is not worth trying. */
  static final int NO_CHANGE = -1;

  private static final int SHORT_MOVE = 6;
  private static final int MAX_DELAY = 4;

  private final Network network;
  private final ListScheduler scheduler;
  private final SplittableRandom random;
  private final int[] stamps;
  private final int[] moved;
  private int stamp;

  Mutator(Network network, ListScheduler scheduler, SplittableRandom random) {
    this.network = network;
    this.scheduler = scheduler;
    this.random = random;
    stamps = new int[network.size];
    moved = new int[network.size];
  }

  /** Changes the plan within some positions, and returns the first that it affects. */
  int change(Plan plan, int start, int end) {
    int position = random.nextInt(start, end);
    int op = plan.order[position];
    if (plan.roles[op] == Plan.Role.SKIPPED) {
      return NO_CHANGE;
    }
    Plan.Choice old = plan.choices[op];
    int alternatives = network.durations[op].length;
    int kind = random.nextInt(alternatives > 1 ? 13 : 10);
    if (kind < 5) {
      int reach = random.nextBoolean() ? SHORT_MOVE : end - start;
      int to = random.nextInt(Math.max(start, position - reach), Math.min(end, position + reach));
      return to == position ? NO_CHANGE : move(plan.order, position, to);
    }
    Plan.Choice choice;
    if (kind < 8) {
      choice = old.withHint(random.nextInt(4) == 0 ? 0 : random.nextInt());
    } else if (kind < 10) {
      choice = old.withDelay(random.nextBoolean() ? 0 : 1 + random.nextInt(MAX_DELAY));
    } else {
      choice = old.withAlternative(random.nextInt(alternatives), random.nextBoolean());
    }
    plan.choices[op] = choice;
    return Arrays.equals(network.needs[op][old.preferred()], network.needs[op][choice.preferred()])
        ? position
        : recast(plan, start, position);
  }

  /** Works out the roles again, and returns the first position that this or a change affects. */
  private int recast(Plan plan, int start, int changed) {
    Plan.Role[] old = plan.roles;
    plan.roles = Plan.roles(network, plan.choices);
    scheduler.charge(network.size / 16);
    int first = 0;
    while (first < changed && old[plan.order[first]] == plan.roles[plan.order[first]]) {
      first++;
    }
    return first < start ? NO_CHANGE : first;
  }

  /** Moves an operation to another position, with those on the way that it cannot pass. */
  private int move(int[] order, int from, int to) {
    int step = to > from ? 1 : -1;
    int count = 0;
    int next = from;
    stamps[order[from]] = ++stamp;
    for (int position = from; position != to + step; position += step) {
      int op = order[position];
      if (stamps[op] != stamp) {
        order[next] = op;
        next += step;
        continue;
      }
      moved[count++] = op;
      if (step > 0) {
        for (int successor : network.successors[op]) {
          stamps[successor] = stamp;
        }
      } else {
        for (DependenceGraph.Edge edge : network.incoming[op]) {
          stamps[edge.from()] = stamp;
        }
      }
    }
    for (int i = 0; i < count; i++) {
      order[next + i * step] = moved[i];
    }
    return next == from ? NO_CHANGE : Math.min(from, to);
  }
}
