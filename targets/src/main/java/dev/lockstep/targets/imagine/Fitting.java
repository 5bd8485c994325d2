package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.schedule.Budget;
import dev.lockstep.compiler.schedule.ModuloScheduler;
import dev.lockstep.compiler.schedule.Schedule;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Setting;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a schedule and registers for a block. It starts at the bound on the interval. After a
 * failure it allows more time, and where registers were short, it also spills and keeps nearer to
 * the program's order.
 */
final class Fitting {
  private static final int MOST_ROUNDS = 60;

  /** How many more copies than its longest value needs a loop may have. */
  private static final int SPARE_COPIES = 2;

  /** The failures for want of registers that more time alone may mend. */
  private static final int ROUNDS_BEFORE_SPILLING = 2;

  /** After so many failures, permutations need no longer follow each other without a gap. */
  private static final int ROUNDS_WITH_BURSTS = 6;

  private static final int EXACT_SPILLS = 3;
  private static final int FIRST_WINDOW = 128;
  private static final int MIDDLING_LOOP = 160;
  private static final int LARGE_LOOP = 360;

  private final Block block;
  private final Description machine;
  private final Budget budget;
  private final int firstFree;
  private final Span span;
  private final boolean overlaps;
  private final int[] capacities;
  private @Nullable Diagnostic obstacle;
  private int bound;

  /**
   * Takes the first word of the scratchpad that no area has for good.
   *
   * @param overlaps whether the block is a whole loop, whose iterations may overlap
   */
  Fitting(
      Block block, Description machine, Budget budget, int firstFree, Span span, boolean overlaps) {
    this.block = block;
    this.machine = machine;
    this.budget = budget;
    this.firstFree = firstFree;
    this.span = span;
    this.overlaps = overlaps;
    capacities =
        machine.files().stream()
            .mapToInt(file -> file.size() - Placed.lowest(file, machine))
            .toArray();
  }

  /** Returns the bound on the interval of the block as it was given. */
  int bound() {
    return bound;
  }

  Placed run(Ports ports) {
    Choices choices = new Choices(block, machine, ports, overlaps);
    bound = choices.bound;
    int interval = least(choices);
    int window = ModuloScheduler.OPEN;
    int shortages = 0;
    for (int round = 0;
        round < MOST_ROUNDS
            && (overlaps ? interval : Math.max(choices.bound, choices.chain)) <= room(choices);
        round++) {
      Buses buses = new Buses(choices, interval, capacities.clone());
      ModuloScheduler scheduler =
          round < ROUNDS_WITH_BURSTS
              ? choices.scheduler
              : new ModuloScheduler(choices.graph, List.of());
      Optional<Schedule> schedule =
          scheduler.schedule(interval, window, buses, share(round, choices));
      Placed placed = schedule.isPresent() ? allocate(buses, schedule.get()) : null;
      if (placed != null) {
        return placed;
      }
      if (!overlaps && schedule.isPresent() && schedule.get().length() > room(choices)) {
        // More time, spills and a narrower window would only make straight code longer.
        break;
      }
      if (buses.overflow() > 0) {
        obstacle = overflow(buses);
      }
      boolean isShort = buses.overflow() > 0 || schedule.isPresent();
      if (isShort && ++shortages > ROUNDS_BEFORE_SPILLING - (buses.overflow() > interval ? 2 : 0)) {
        // The next schedule differs, so spilling just enough could go on for ever.
        boolean spilt = new Spilling(buses).run(Math.max(0, shortages - EXACT_SPILLS));
        window = (spilt && shortages % 4 != 0) ? window : narrower(window);
        // A resident that is spilt becomes a stream. Only a whole loop has any.
        choices =
            new Choices(
                block, machine, overlaps ? new Ports(List.of(block), machine) : ports, overlaps);
      }

      interval = longer(interval, round, choices);
    }
    throw new InputException(
        obstacle != null && bound <= room(choices)
            ? obstacle
            : Shortages.ofMicrocode(span, machine));
  }

  /** Grows by up to a tenth, but for a while not past what could be used. */
  private int longer(int interval, int round, Choices choices) {
    int least = least(choices);
    int most =
        !overlaps ? 2 * least : round + 1 < MOST_ROUNDS / 2 ? room(choices) : Integer.MAX_VALUE;
    return Math.max(least, Math.min(most, interval + 1 + interval * Math.min(round + 1, 10) / 100));
  }

  /** Below 0, a window leaves at most one operation in a cycle. */
  private static int narrower(int window) {
    return window > 0 ? Math.min(FIRST_WINDOW, window / 2) : -1;
  }

  /** Without overlap the interval only has to be long enough never to wrap. */
  private int least(Choices choices) {
    return overlaps ? choices.bound : 2 * (choices.bound + choices.chain);
  }

  /** Returns the instructions that the store has left after those that load the residents. */
  private int room(Choices choices) {
    return machine.get(Setting.MICROCODE) - (choices.tasks.size() - choices.issued) - 1;
  }

  /**
   * The first intervals are worth the longest search. A small loop needs less, and a very large one
   * gains little. Straight code gets none, since the search does not mind its length.
   */
  private Budget share(int round, Choices choices) {
    double small = (double) choices.issued / MIDDLING_LOOP;
    double size = Math.min(Math.min(1, small), Math.pow((double) LARGE_LOOP / choices.issued, 2));
    return overlaps
        ? budget.part(size / 3 / (1 << Math.min(round / 2, 6))).withSeed(budget.seed() + round)
        : Budget.QUICK;
  }

  private @Nullable Placed allocate(Buses buses, Schedule schedule) {
    Choices choices = buses.choices;
    int shift = choices.issued == 0 ? 0 : schedule.time(0) - buses.time(0);
    List<Buses.Stay> stays =
        buses.stays().stream()
            .map(
                stay ->
                    new Buses.Stay(
                        stay.value(), stay.file(), stay.first() + shift, stay.last() + shift))
            .toList();
    int interval = overlaps ? buses.interval : Math.max(1, schedule.length());
    int longest =
        IntStream.concat(
                stays.stream().mapToInt(Buses.Stay::length),
                Placed.floating(choices, schedule).values().stream()
                    .mapToInt(use -> use.getMax() - use.getMin() + 1))
            .max()
            .orElse(1);
    int least = Math.ceilDiv(longest, interval);
    Placed placed = null;
    obstacle = Shortages.ofMicrocode(span, machine);
    for (int copies = least;
        copies <= least + (overlaps ? SPARE_COPIES : 0) && copies * interval <= room(choices);
        copies++) {
      placed = new Placed(choices, schedule, interval, copies);
      if (placed.allocate(stays, firstFree)) {
        return placed;
      }
    }
    RegisterFile full = placed == null ? null : placed.full();
    if (full != null) {
      // The values fit at every moment, but their arcs do not: leave a register over next time.
      capacities[full.number()] -= capacities[full.number()] > full.size() / 2 + 1 ? 1 : 0;
      obstacle = Shortages.ofRegisters(span, full);
    } else if (placed != null) {
      obstacle = Shortages.ofScratchpad(span, machine);
    }
    return null;
  }

  private Diagnostic overflow(Buses buses) {
    Buses.Stay stay =
        buses.stays().stream()
            .filter(each -> buses.live(each.file(), each.first()) > capacities[each.file()])
            .findFirst()
            .orElse(buses.stays().getFirst());
    return Shortages.ofRegisters(
        buses.choices.tasks.get(stay.value()).span, machine.files().get(stay.file()));
  }
}
