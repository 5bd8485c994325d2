package dev.lockstep.targets.imagine;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.schedule.Schedule;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Setting;
import dev.lockstep.imagine.isa.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A block with its units, times and registers. No file rotates, so a value that outlives the
 * interval needs several registers in turn, and the loop is written out that many times (Lam,
 * "Software Pipelining", 1988).
 */
final class Placed {
  final Choices choices;
  final Schedule schedule;

  /** The cycles from one iteration to the next. */
  final int interval;

  /** How many iterations are written out. */
  final int copies;

  private final Map<Long, int[]> registers = new HashMap<>();
  private final Map<Area, int[]> addresses = new HashMap<>();
  private final List<List<RegisterFile>> destinations;

  /** The file for which no registers were found, or null if it was the scratchpad or there were. */
  private @Nullable RegisterFile full;

  Placed(Choices choices, Schedule schedule, int interval, int copies) {
    this.choices = choices;
    this.schedule = schedule;
    this.interval = interval;
    this.copies = copies;
    destinations =
        Stream.<List<RegisterFile>>generate(ArrayList::new).limit(choices.tasks.size()).toList();
  }

  /** Returns the first and last cycle in which each area without an address is used. */
  static Map<Area, IntSummaryStatistics> floating(Choices choices, Schedule schedule) {
    Map<Area, IntSummaryStatistics> uses = new LinkedHashMap<>();
    for (int operation = 0; operation < choices.issued; operation++) {
      Area area = choices.tasks.get(operation).area;
      if (area != null && area.base == Area.FLOATING) {
        uses.computeIfAbsent(area, _ -> new IntSummaryStatistics())
            .accept(schedule.time(operation));
      }
    }
    return uses;
  }

  /** Returns the first register of a file that values may have. */
  static int lowest(RegisterFile file, Description machine) {
    return Stream.of(Unit.Kind.SCRATCHPAD_READ, Unit.Kind.SCRATCHPAD_WRITE)
            .anyMatch(kind -> machine.units(kind).getFirst().inputs().getFirst().equals(file))
        ? 1
        : 0;
  }

  /**
   * Finds registers, and words of the scratchpad from {@code firstFree} on, and tells whether it
   * could.
   */
  boolean allocate(List<Buses.Stay> stays, int firstFree) {
    Description machine = choices.machine;
    Map<Integer, List<Buses.Stay>> byFile =
        stays.stream()
            .collect(Collectors.groupingBy(Buses.Stay::file, TreeMap::new, Collectors.toList()));
    for (List<Buses.Stay> some : byFile.values()) {
      RegisterFile file = machine.files().get(some.getFirst().file());
      if (!allocate(file, some)) {
        full = file;
        return false;
      }
    }
    Map<Area, IntSummaryStatistics> areas = floating(choices, schedule);
    List<Arcs.Arc> arcs = new ArrayList<>();
    areas.forEach((area, use) -> arcs.addAll(arcs(use.getMin(), use.getMax(), area.size)));
    Iterator<int[]> found = allocate(arcs, firstFree, machine.get(Setting.SCRATCHPAD));
    areas.keySet().stream()
        .takeWhile(_ -> found.hasNext())
        .forEach(area -> addresses.put(area, found.next()));
    return addresses.size() == areas.size();
  }

  private boolean allocate(RegisterFile file, List<Buses.Stay> stays) {
    int next = lowest(file, choices.machine);
    List<Buses.Stay> passing = new ArrayList<>();
    for (Buses.Stay stay : stays) {
      destinations.get(stay.value()).add(file);
      if (stay.value() >= choices.issued) {
        int register = next++;
        registers.put(
            key(stay.value(), file), IntStream.range(0, copies).map(_ -> register).toArray());
      } else {
        passing.add(stay);
      }
    }
    List<Arcs.Arc> arcs =
        passing.stream().flatMap(stay -> arcs(stay.first(), stay.last(), 1).stream()).toList();
    Iterator<int[]> found = allocate(arcs, next, file.size());
    if (!passing.isEmpty() && !found.hasNext()) {
      return false;
    }
    passing.forEach(stay -> registers.put(key(stay.value(), file), found.next()));
    return true;
  }

  private List<Arcs.Arc> arcs(int first, int last, int size) {
    return IntStream.range(0, copies)
        .mapToObj(copy -> new Arcs.Arc(first + copy * interval, last - first + 1, size))
        .toList();
  }

  /** Returns the addresses of the copies of one thing after another, or none. */
  private Iterator<int[]> allocate(List<Arcs.Arc> arcs, int lowest, int end) {
    return Arcs.allocate(arcs, period(), lowest, end).stream()
        .flatMap(
            all ->
                IntStream.range(0, all.length / copies)
                    .mapToObj(i -> Arrays.copyOfRange(all, i * copies, (i + 1) * copies)))
        .iterator();
  }

  private static long key(int value, RegisterFile file) {
    return (long) value << Integer.SIZE | file.number();
  }

  @Nullable RegisterFile full() {
    return full;
  }

  /** Returns how many instructions it has. */
  int period() {
    return interval * copies;
  }

  Choices.Way way(int operation) {
    return choices.ways(operation).get(schedule.alternative(operation));
  }

  List<RegisterFile> destinations(int value) {
    return destinations.get(value);
  }

  int register(int value, RegisterFile file, int copy) {
    return requireNonNull(registers.get(key(value, file)))[copy];
  }

  int address(Area area, int copy) {
    return area.base == Area.FLOATING ? requireNonNull(addresses.get(area))[copy] : area.base;
  }
}
