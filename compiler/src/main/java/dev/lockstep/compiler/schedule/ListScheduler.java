package dev.lockstep.compiler.schedule;

/**
 * Turns a plan into a schedule: one operation after another takes the first time that its
 * latencies, the reservations and the target allow. It can go back to any earlier position.
 */
final class ListScheduler {
  /** How far before the end an operation looks for a gap, which keeps the time linear. */
  private static final int LOOK_BACK = 400;

  /** How far past the end it looks, before it is taken to fit nowhere. */
  private static final int PATIENCE = 12;

  private static final int UNAVAILABLE = Integer.MAX_VALUE;
  private static final int FIRST_RETREAT = 4;

  private final Network network;
  private final Reservations reservations;
  private final Journal journal;
  private final Placer placer;
  private final int[] times;
  private final int[] alternatives;
  private final int[] ready;

  /** By position: the operation, and the journal, the length and the latest time before it. */
  private final int[] placed;

  private final int[] marks;
  private final int[] lengths;
  private final int[] fronts;

  /** By operation, what the placer added for it. */
  private final int[] extras;

  private int position;
  private long tries;

  ListScheduler(Network network, Reservations reservations, Placer placer) {
    this.network = network;
    this.reservations = reservations;
    this.journal = reservations.journal();
    this.placer = placer;
    times = new int[network.size];
    alternatives = new int[network.size];
    extras = new int[network.size];
    placed = new int[network.size];
    marks = new int[network.size];
    lengths = new int[network.size + 1];
    fronts = new int[network.size + 1];
    int most = 0;
    for (int[] durations : network.durations) {
      most = Math.max(most, durations.length);
    }
    ready = new int[most];
  }

  /** Returns how many operations of the plan are done. */
  int position() {
    return position;
  }

  int length() {
    return lengths[position];
  }

  long tries() {
    return tries;
  }

  /** Counts other work against the budget. */
  void charge(int work) {
    tries += work;
  }

  int time(int op) {
    return times[op];
  }

  int extras(int op) {
    return extras[op];
  }

  boolean isSkipped(int op) {
    return alternatives[op] == Schedule.SKIPPED;
  }

  Schedule schedule() {
    return new Schedule(times, alternatives, length());
  }

  void retreat(int to) {
    while (position > to) {
      position--;
      placer.undo(placed[position]);
      journal.rollBack(marks[position]);
    }
  }

  /**
   * Goes on to a position. At a dead end it makes ever more of the last operations cautious, in the
   * plan too, and tries them again. Tells whether it got there.
   */
  boolean advanceTo(Plan plan, int end) {
    int stuckAt = -1;
    int distance = FIRST_RETREAT;
    while (position < end) {
      if (advance(plan, Integer.MAX_VALUE)) {
        continue;
      }
      if (position <= stuckAt && distance > stuckAt) {
        return false;
      }
      distance = position > stuckAt ? FIRST_RETREAT : 2 * distance;
      stuckAt = Math.max(stuckAt, position);
      int from = Math.max(0, stuckAt - distance);
      for (int i = from; i <= stuckAt; i++) {
        plan.choices[plan.order[i]] = plan.choices[plan.order[i]].withCaution(true);
      }
      retreat(from);
    }
    return true;
  }

  /** Places the plan's next operation no later than a deadline, and tells whether it could. */
  boolean advance(Plan plan, int deadline) {
    int op = plan.order[position];
    marks[position] = journal.mark();
    placed[position] = op;
    if (plan.roles[op] == Plan.Role.SKIPPED) {
      placer.skip(op);
      return accept(op, Schedule.SKIPPED, 0, 0);
    }
    Plan.Choice choice = plan.choices[op];
    int count = network.durations[op].length;
    int tried = (choice.insists() || plan.roles[op] == Plan.Role.SPONSOR) ? 1 : count;
    int first = UNAVAILABLE;
    for (int i = 0; i < tried; i++) {
      ready[i] = readyTime(op, (choice.preferred() + i) % count, choice);
      first = Math.min(first, ready[i]);
    }
    tries++;
    int extrasBefore = placer.extras();
    int last = first == UNAVAILABLE ? 0 : Math.min(deadline, Math.max(first, length()) + PATIENCE);
    for (int time = first; time <= last; time++) {
      for (int i = 0; i < tried; i++) {
        int alternative = (choice.preferred() + i) % count;
        if (time < ready[i] || !reservations.claim(network.claims[op][alternative], time)) {
          continue;
        }
        tries++;
        if (placer.place(op, alternative, time, choice.hint())) {
          extras[op] = placer.extras() - extrasBefore;
          return accept(op, alternative, time, time + network.durations[op][alternative]);
        }
        journal.rollBack(marks[position]);
      }
    }
    return false;
  }

  private int readyTime(int op, int alternative, Plan.Choice choice) {
    for (int helper : network.needs[op][alternative]) {
      if (isSkipped(helper)) {
        return UNAVAILABLE;
      }
    }
    int time = Math.max(0, length() - LOOK_BACK);
    if (choice.cautious()) {
      int gap = network.gaps[op];
      time = gap == DependenceGraph.NO_GAP ? length() : fronts[position] + gap;
    }
    for (DependenceGraph.Edge edge : network.incoming[op]) {
      int from = edge.from();
      int latency =
          isSkipped(from) ? Latency.NONE : edge.latency().between(alternatives[from], alternative);
      if (latency != Latency.NONE) {
        time = Math.max(time, times[from] + latency);
      }
    }
    return time + choice.delay();
  }

  private boolean accept(int op, int alternative, int time, int end) {
    times[op] = time;
    alternatives[op] = alternative;
    lengths[position + 1] = Math.max(lengths[position], end);
    fronts[position + 1] = Math.max(fronts[position], time);
    position++;
    return true;
  }
}
