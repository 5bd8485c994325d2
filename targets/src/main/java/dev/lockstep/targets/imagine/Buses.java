package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.schedule.Routing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Routes each value of a schedule from its unit's bus into the file of every input that reads it
 * (Mattson et al., "Communication Scheduling", 2000). All those writes happen at once, when the
 * value is due, and a file takes one write a cycle. The value then has a register until its last
 * read. There are no copies: the search moves operations until their writes fit.
 */
final class Buses implements Routing {
  private static final int NONE = -1;

  /** The strain of a value's cycle in a full file. An emptier file costs less. */
  private static final int FULL_STRAIN = 16;

  final Choices choices;
  final int interval;

  private final int[] capacities;
  private final int[] latencies;

  /** By operation: the values that it reads, and for each alternative their files. */
  private final int[][] operands;

  private final int[][][] files;

  /** By value: its readers, each with the number of the operand after it. */
  private final int[][] readers;

  private final int[] times;
  private final int[] chosen;
  private final int[] writeSlots;

  /** By file, and then by cycle of the interval. */
  private final int[][] writes;

  private final int[][] live;

  /** By value: the files that it is in, each with its first and last cycle there after it. */
  private final int[][] stays;

  private final int[] stayCounts;
  private final int[] spare;
  private int conflicts;
  private int overflow;
  private long strain;

  /** A value in a file, from the first cycle that it can be read to the last that it is. */
  record Stay(int value, int file, int first, int last) {
    int length() {
      return last - first + 1;
    }
  }

  /** Takes the registers that each file has to give. */
  Buses(Choices choices, int interval, int[] capacities) {
    this.choices = choices;
    this.interval = interval;
    this.capacities = capacities;
    int values = choices.tasks.size();
    latencies =
        choices.tasks.stream().mapToInt(task -> choices.machine.latency(task.opcode)).toArray();
    operands = new int[choices.issued][];
    files = new int[choices.issued][][];
    List<IntStream.Builder> reads = Stream.generate(IntStream::builder).limit(values).toList();
    for (int operation = 0; operation < choices.issued; operation++) {
      List<Task> all = choices.tasks.get(operation).operands;
      int[] routed = IntStream.range(0, all.size()).filter(i -> all.get(i) != Task.ZERO).toArray();
      operands[operation] = IntStream.of(routed).map(i -> choices.number(all.get(i))).toArray();
      files[operation] =
          choices.ways(operation).stream()
              .map(way -> IntStream.of(routed).map(i -> way.file(i).number()).toArray())
              .toArray(int[][]::new);
      for (int i = 0; i < routed.length; i++) {
        reads.get(operands[operation][i]).add(operation).add(i);
      }
    }
    readers = reads.stream().map(each -> each.build().toArray()).toArray(int[][]::new);
    times = new int[values];
    chosen = new int[values];
    writeSlots = new int[values];
    Arrays.fill(chosen, NONE);
    writes = new int[capacities.length][interval];
    live = new int[capacities.length][interval];
    stays =
        Stream.of(readers)
            .map(each -> new int[3 * Math.min(capacities.length, each.length / 2)])
            .toArray(int[][]::new);
    stayCounts = new int[values];
    spare = new int[3 * capacities.length];
  }

  @Override
  public void place(int operation, int alternative, int time) {
    countWrites(operation, -1);
    times[operation] = time;
    chosen[operation] = alternative;
    writeSlots[operation] = Math.floorMod(time + latencies[operation] - 1, interval);
    update(operation);
    for (int value : operands[operation]) {
      countWrites(value, -1);
      update(value);
    }
  }

  /**
   * Brings the stays of a value up to date with its maker and its readers, and counts its writes.
   */
  private void update(int value) {
    int count = collect(value);
    int[] old = stays[value];
    for (int i = 0; i < count; i += 3) {
      int before = find(old, stayCounts[value], spare[i]);
      if (before < 0) {
        occupy(spare[i], spare[i + 1], spare[i + 2], 1);
      } else {
        // Mostly only one end moves, and not far.
        stretch(spare[i], old[before + 2], spare[i + 2], 1);
        stretch(spare[i], old[before + 1] - 1, spare[i + 1] - 1, -1);
        old[before] = NONE;
      }
    }
    for (int i = 0; i < stayCounts[value]; i += 3) {
      if (old[i] != NONE) {
        occupy(old[i], old[i + 1], old[i + 2], -1);
      }
    }
    System.arraycopy(spare, 0, old, 0, count);
    stayCounts[value] = count;
    countWrites(value, 1);
  }

  /** Puts a value's stays in {@link #spare}. Until it is placed, each starts at its first read. */
  private int collect(int value) {
    boolean isResident = value >= choices.issued;
    int[] reads = readers[value];
    int count = 0;
    for (int i = 0; i < reads.length; i += 2) {
      int reader = reads[i];
      if (chosen[reader] != NONE) {
        int file = files[reader][chosen[reader]][reads[i + 1]];
        int at = find(spare, count, file);
        int last = isResident ? interval - 1 : times[reader];
        int first =
            isResident
                ? 0
                : chosen[value] == NONE ? last : Math.min(last, times[value] + latencies[value]);
        spare[(at < 0 ? count : at) + 1] = at < 0 ? first : Math.min(first, spare[at + 1]);
        spare[(at < 0 ? count : at) + 2] = at < 0 ? last : Math.max(last, spare[at + 2]);
        spare[at < 0 ? count : at] = file;
        count += at < 0 ? 3 : 0;
      }
    }
    return count;
  }

  private static int find(int[] triples, int count, int file) {
    for (int i = 0; i < count; i += 3) {
      if (triples[i] == file) {
        return i;
      }
    }
    return -1;
  }

  private void stretch(int file, int from, int to, int sign) {
    occupy(file, Math.min(from, to) + 1, Math.max(from, to), to > from ? sign : -sign);
  }

  private void occupy(int file, int first, int last, int sign) {
    if (last < first) {
      return;
    }
    int[] counts = live[file];
    int capacity = capacities[file];
    int weight = Math.max(1, FULL_STRAIN / Math.max(1, capacity));
    int from = Math.floorMod(first, interval);
    for (int left = last - first + 1; left > 0; from = 0) {
      int to = Math.min(interval, from + left);
      int levels = 0;
      int over = 0;
      // A plain loop, which the JIT compiler vectorises. A level counts the value itself.
      for (int slot = from, own = Math.max(sign, 0); slot < to; slot++) {
        int level = counts[slot] + own;
        counts[slot] += sign;
        levels += level;
        over += (capacity - level) >>> (Integer.SIZE - 1);
      }
      overflow += sign * over;
      strain += (long) sign * levels * weight;
      left -= to - from;
    }
  }

  private void countWrites(int value, int sign) {
    if (chosen[value] != NONE) {
      int slot = writeSlots[value];
      for (int i = 0; i < stayCounts[value]; i += 3) {
        int[] port = writes[stays[value][i]];
        conflicts += (sign > 0 ? port[slot]++ : --port[slot]) > 0 ? sign : 0;
      }
    }
  }

  @Override
  public int conflicts() {
    return conflicts;
  }

  @Override
  public int overflow() {
    return overflow;
  }

  @Override
  public long strain() {
    return strain;
  }

  @Override
  public boolean isTroubled(int operation) {
    boolean isTroubled = false;
    for (int i = 0; i < stayCounts[operation]; i += 3) {
      isTroubled |= isCrowded(operation, stays[operation][i], stays[operation][i + 1]);
    }
    for (int i = 0; i < operands[operation].length; i++) {
      isTroubled |=
          isCrowded(
              operands[operation][i], files[operation][chosen[operation]][i], times[operation]);
    }
    return isTroubled;
  }

  private boolean isCrowded(int value, int file, int cycle) {
    return (chosen[value] != NONE && writes[file][writeSlots[value]] > 1)
        || (overflow > 0 && live[file][Math.floorMod(cycle, interval)] > capacities[file]);
  }

  /** Returns every stay, in times that start where {@link #time} does. */
  List<Stay> stays() {
    List<Stay> all = new ArrayList<>();
    for (int value = 0; value < stays.length; value++) {
      for (int i = 0; i < stayCounts[value]; i += 3) {
        all.add(new Stay(value, stays[value][i], stays[value][i + 1], stays[value][i + 2]));
      }
    }
    return all;
  }

  int time(int operation) {
    return times[operation];
  }

  Choices.Way way(int operation) {
    return choices.ways(operation).get(chosen[operation]);
  }

  /** Returns how many values are too many for a file in each cycle of the interval. */
  int[] excess(int file) {
    return IntStream.of(live[file]).map(count -> count - capacities[file]).toArray();
  }

  int live(int file, int cycle) {
    return live[file][Math.floorMod(cycle, interval)];
  }
}
