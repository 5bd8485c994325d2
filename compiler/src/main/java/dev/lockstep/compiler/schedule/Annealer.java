package dev.lockstep.compiler.schedule;

import java.util.SplittableRandom;

/**
 * Improves a stretch of a plan by simulated annealing. The length alone is too flat to follow, so
 * the energy is how far the operations are late for a schedule one shorter than the best so far.
 */
final class Annealer {
  private static final double HOT = 0.25;
  private static final double COLD = 0.05;

  /** The tries in the first cooling, for each operation; later ones take ever longer. */
  private static final int FIRST_COOLING = 15_000;

  /** The weight of an operation's time itself, which draws it forward and leaves room behind. */
  private static final double HASTE = 0.05;

  /** The weight of each thing that the placer adds. */
  private static final double EXTRA = 0.05;

  private final Network network;
  private final ListScheduler scheduler;
  private final SplittableRandom random;
  private final Mutator mutator;
  private final Plan plan;
  private final Plan accepted;
  private final Plan best;

  /** By position, the energy of the operations before it. */
  private final double[] energies;

  /** By operation, the least time to the end of the stretch. */
  private final int[] tails;

  private int start;
  private int end;
  private int goal;
  private int bestLength;
  private double bestEnergy;

  Annealer(Network network, ListScheduler scheduler, Plan plan, long seed) {
    this.network = network;
    this.scheduler = scheduler;
    this.plan = plan;
    random = new SplittableRandom(seed);
    mutator = new Mutator(network, scheduler, random);
    accepted = new Plan(plan);
    best = new Plan(plan);
    energies = new double[network.size + 1];
    tails = new int[network.size];
  }

  /**
   * Leaves in the plan the best that it finds for some positions, which the scheduler has just
   * done. Stops early at a length of {@code enough}.
   */
  void improve(int from, int to, int enough, Budget budget) {
    start = from;
    end = to;
    for (int position = start; position < end; position++) {
      int op = plan.order[position];
      tails[op] = end == network.size ? network.tails[op] : 1;
    }
    accepted.copyFrom(plan, start, end);
    double energy = keepAsBest();
    long firstTry = scheduler.tries();
    long startNanos = System.nanoTime();
    long coolingStart = firstTry;
    long cooling = (long) FIRST_COOLING * (end - start);
    while (bestLength > enough) {
      double spent = budget.spent(scheduler.tries() - firstTry, startNanos);
      if (spent >= 1) {
        break;
      }
      if (scheduler.tries() - coolingStart > cooling) {
        coolingStart = scheduler.tries();
        cooling += cooling / 4;
      }
      // However the coolings fall, it ends cold.
      double progress = Math.max(spent, (double) (scheduler.tries() - coolingStart) / cooling);
      double temperature = HOT + (COLD - HOT) * progress;
      energy = step(energy, energy - temperature * StrictMath.log(1 - random.nextDouble()));
    }
    plan.copyFrom(best, start, end);
    scheduler.retreat(start);
  }

  /** Tries one change, keeps it if its energy is within a limit, and returns the energy after. */
  private double step(double energy, double limit) {
    scheduler.charge(1);
    int first = end;
    do {
      first = Math.min(first, mutator.change(plan, start, end));
    } while (first != Mutator.NO_CHANGE && random.nextInt(3) == 0);
    if (first != Mutator.NO_CHANGE) {
      scheduler.retreat(first);
      if (finishWithin(limit)) {
        accepted.copyFrom(plan, start, end);
        boolean better =
            scheduler.length() < bestLength
                || (scheduler.length() == bestLength && energies[end] < bestEnergy);
        return better ? keepAsBest() : energies[end];
      }
      scheduler.retreat(first);
    }
    plan.copyFrom(accepted, start, end);
    return energy;
  }

  private boolean finishWithin(double limit) {
    for (int position = scheduler.position(); position < end; position++) {
      int op = plan.order[position];
      if (!scheduler.advance(plan, goal - tails[op] + (int) (limit - energies[position]))) {
        return false;
      }
      energies[position + 1] = energies[position] + energy(op);
      if (energies[position + 1] > limit) {
        return false;
      }
    }
    return true;
  }

  private double energy(int op) {
    int time = scheduler.time(op);
    return scheduler.isSkipped(op)
        ? 0
        : Math.max(0, time + tails[op] - goal) + HASTE * time + EXTRA * scheduler.extras(op);
  }

  /** Records the present plan, sets the goal below it, and returns its energy for that goal. */
  private double keepAsBest() {
    best.copyFrom(plan, start, end);
    bestLength = scheduler.length();
    goal = bestLength - 1;
    energies[start] = 0;
    for (int position = start; position < end; position++) {
      energies[position + 1] = energies[position] + energy(plan.order[position]);
    }
    bestEnergy = energies[end];
    return bestEnergy;
  }
}
