package dev.lockstep.targets.imagine;

import static java.util.Objects.requireNonNull;

import dev.lockstep.imagine.isa.Opcode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Makes room in the files that overflow. A constant is made again where it is used, and another
 * word waits in the scratchpad.
 */
final class Spilling {
  /** Readers this near to each other share a word that has come back. */
  private static final int NEAR = 3;

  private final Buses buses;
  private final Choices choices;

  /** The readers of each value, by their times. */
  private final Map<Integer, List<Integer>> uses = new HashMap<>();

  private final Map<Buses.Stay, Double> worths = new HashMap<>();

  /** A word that waits less than this gains nothing from the way through the scratchpad. */
  private final int shortest;

  Spilling(Buses buses) {
    this.buses = buses;
    this.choices = buses.choices;
    shortest = choices.machine.latency(Opcode.SPREAD) + 2 * NEAR;
  }

  /**
   * Spills what would have made the schedule fit with some registers of each file to spare, and
   * tells whether there was anything.
   */
  boolean run(int spare) {
    List<Buses.Stay> victims = new ArrayList<>();
    Map<Integer, int[]> excess = new HashMap<>();
    for (Buses.Stay stay :
        buses.stays().stream()
            .sorted(Comparator.comparingDouble(this::worth).reversed())
            .toList()) {
      int[] over = excess.computeIfAbsent(stay.file(), buses::excess);
      int[] slots =
          IntStream.rangeClosed(stay.first(), stay.last())
              .map(cycle -> Math.floorMod(cycle, over.length))
              .toArray();
      if (worth(stay) > 0 && IntStream.of(slots).anyMatch(slot -> over[slot] > -spare)) {
        IntStream.of(slots).forEach(slot -> over[slot]--);
        victims.add(stay);
      }
    }
    List<List<Task>> readers = victims.stream().map(this::readers).toList();
    for (int i = 0; i < victims.size(); i++) {
      spill(victims.get(i), readers.get(i));
    }
    return !victims.isEmpty();
  }

  /** Returns the readers of a stay, by their times. */
  private List<Task> readers(Buses.Stay stay) {
    Task value = choices.tasks.get(stay.value());
    return uses(stay.value()).stream()
        .filter(
            reader -> {
              List<Task> operands = choices.tasks.get(reader).operands;
              return IntStream.range(0, operands.size())
                  .anyMatch(
                      i ->
                          operands.get(i) == value
                              && buses.way(reader).file(i).number() == stay.file());
            })
        .map(choices.tasks::get)
        .toList();
  }

  private List<Integer> uses(int value) {
    if (uses.isEmpty()) {
      IntStream.range(0, choices.issued)
          .boxed()
          .sorted(Comparator.comparingInt(buses::time))
          .forEach(
              reader ->
                  choices.tasks.get(reader).operands.stream()
                      .filter(operand -> operand != Task.ZERO)
                      .distinct()
                      .forEach(
                          operand ->
                              uses.computeIfAbsent(choices.number(operand), _ -> new ArrayList<>())
                                  .add(reader)));
    }
    return uses.getOrDefault(value, List.of());
  }

  /** Returns the cycles of a register that are freed for each task that is added. */
  private double worth(Buses.Stay stay) {
    return worths.computeIfAbsent(
        stay,
        _ -> {
          Task value = choices.tasks.get(stay.value());
          List<Task> readers = readers(stay);
          if (value.isResident) {
            return 2.0 * stay.length() / readers.size();
          }
          boolean isHopeless =
              stay.length() < shortest
                  || (isRepeatable(value) && uses(stay.value()).size() == 1)
                  || readers.equals(Collections.singletonList(value.spill));
          return isHopeless
              ? 0
              : (double) stay.length() / (readers.size() + (isRepeatable(value) ? 0 : 1));
        });
  }

  private static boolean isRepeatable(Task value) {
    return value.opcode == Opcode.CONST || value.isReload;
  }

  private int time(Task task) {
    return buses.time(choices.number(task));
  }

  private void spill(Buses.Stay stay, List<Task> readers) {
    Task value = choices.tasks.get(stay.value());
    if (value.isResident && value.opcode == Opcode.DATA_IN) {
      value.isResident = false;
      return;
    }
    Task fresh = null;
    int since = 0;
    for (Task reader : readers) {
      if (reader == value.spill
          || (!isRepeatable(value) && time(reader) - stay.first() < shortest - 1)) {
        continue;
      }
      if (fresh == null || time(reader) - since > NEAR) {
        fresh = isRepeatable(value) ? value.again() : reload(value, stay);
        since = time(reader);
      }
      Collections.replaceAll(reader.operands, value, fresh);
    }
  }

  private Task reload(Task value, Buses.Stay stay) {
    Task store = value.spill;
    if (store == null) {
      store = Task.write(new Area("spilt", 1, value.span), 0, Task.ZERO, value, value.span);
      value.spill = store;
      // Otherwise the write would be as late as can be, and the word would wait for it.
      choices.tasks.get(uses(stay.value()).getFirst()).follow(store, 0);
    }
    Task read = Task.read(requireNonNull(store.area), 0, Task.ZERO, value.span);
    read.follow(store, 0);
    read.isReload = true;
    read.isFloat = value.isFloat;
    return read;
  }
}
