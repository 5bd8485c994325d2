package dev.lockstep.targets.imagine;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.Span;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the tasks of a kernel, block by block. Equal ones are made once, accesses to the scratchpad
 * are ordered, and a word that another block made comes through the scratchpad.
 */
final class Tasks {
  private static final int PATTERN_DIGITS = 8;
  private static final int PATTERN_BITS = 4;

  final List<Block> blocks = new ArrayList<>(List.of(new Block(0)));

  /** The line that new tasks come from. */
  Span span;

  private final Description machine;
  private final int clusters;
  private final Map<Task, Block> homes = new HashMap<>();
  private final Map<Task, Area> exported = new HashMap<>();
  private final Map<List<Object>, Task> made = new HashMap<>();
  private final Set<Integer> patterns = new HashSet<>();
  private Block current = blocks.getFirst();
  private @Nullable Task lastPermutation;

  Tasks(Description machine, Span span) {
    this.machine = machine;
    this.clusters = machine.clusters();
    this.span = span;
  }

  /** Starts a block that is one loop deeper, or one less deep. */
  void begin(int deeper) {
    current = new Block(current.depth + deeper);
    blocks.add(current);
    lastPermutation = null;
  }

  /** Makes tasks in the first block, which runs once for each work-item. */
  Task atEntry(Supplier<Task> making) {
    Block later = current;
    current = blocks.getFirst();
    Task task = making.get();
    current = later;
    return task;
  }

  Task add(Task task) {
    homes.put(task, current);
    if (task.hasEffect()) {
      current.effects.add(task);
    }
    return task;
  }

  Task constant(int word) {
    return constant(perCluster(_ -> word));
  }

  int[] perCluster(IntUnaryOperator word) {
    return IntStream.range(0, clusters).map(word).toArray();
  }

  Task constant(int[] words) {
    return made.computeIfAbsent(
        List.of(current, IntStream.of(words).boxed().toList()),
        _ -> {
          Task task = new Task(Opcode.CONST, List.of(), span);
          task.words = words;
          task.isResident = true;
          return add(task);
        });
  }

  Task apply(Opcode opcode, Task... operands) {
    return apply(opcode, 0, List.of(operands));
  }

  Task apply(Opcode opcode, int port, List<Task> operands) {
    List<Task> here = operands.stream().map(this::local).toList();
    Task task = new Task(opcode, here, span);
    task.port = port;
    return opcode.results() == 0
        ? add(task)
        : made.computeIfAbsent(List.of(current, opcode, port, here), _ -> add(task));
  }

  Task stream(Channel channel, Task... operand) {
    Task task =
        new Task(
            channel.isOutput ? Opcode.DATA_OUT : Opcode.DATA_IN,
            Stream.of(operand).map(this::local).toList(),
            span);
    task.channel = channel;
    return add(task);
  }

  /** Returns a task of the current block that gives the same word. */
  private Task local(Task task) {
    Block home = homes.getOrDefault(task, current);
    if (home == current) {
      return task;
    }
    if (task.opcode == Opcode.CONST) {
      return constant(task.words);
    }
    Area area = exported.get(task);
    if (area == null) {
      area = variable();
      exported.put(task, area);
      home.effects.add(Task.write(area, 0, Task.ZERO, task, task.span));
    }
    Task read = Task.read(area, 0, Task.ZERO, span);
    return made.computeIfAbsent(List.of(current, area), _ -> add(read));
  }

  Area variable() {
    return new Area("saved", 1, span);
  }

  Task read(Area variable) {
    return read(variable, constant(0));
  }

  void write(Area variable, Task word) {
    write(variable, constant(0), word);
  }

  Task read(Area area, Task index) {
    return ordered(
        isFixed(index)
            ? Task.read(area, index.words[0], Task.ZERO, span)
            : Task.read(area, 0, local(index), span));
  }

  void write(Area area, Task index, Task word) {
    ordered(
        isFixed(index)
            ? Task.write(area, index.words[0], Task.ZERO, local(word), span)
            : Task.write(area, 0, local(index), local(word), span));
  }

  private static boolean isFixed(Task index) {
    return index.opcode == Opcode.CONST && IntStream.of(index.words).distinct().count() == 1;
  }

  /** A read sees a write in the same instruction, so only a write has to wait a cycle. */
  private Task ordered(Task access) {
    List<Task> earlier =
        current.accesses.computeIfAbsent(requireNonNull(access.area), _ -> new ArrayList<>());
    for (Task other : earlier.reversed()) {
      if ((access.hasEffect() || other.hasEffect()) && mayMeet(access, other)) {
        access.follow(other, access.hasEffect() ? 1 : 0);
        // All that meets a write at an unknown place, or at this very place, comes before that
        // write.
        if (other.hasEffect()
            && (other.operands.getFirst().opcode != Opcode.CONST || isSamePlace(access, other))) {
          break;
        }
      }
    }
    earlier.add(access);
    return add(access);
  }

  private static boolean isSamePlace(Task a, Task b) {
    return a.operands.getFirst() == b.operands.getFirst() && a.offset == b.offset;
  }

  private boolean mayMeet(Task a, Task b) {
    return a.operands.getFirst().opcode != Opcode.CONST
        || b.operands.getFirst().opcode != Opcode.CONST
        || IntStream.range(0, clusters)
            .anyMatch(cluster -> address(a, cluster) == address(b, cluster));
  }

  private static int address(Task access, int cluster) {
    Task index = access.operands.getFirst();
    return index == Task.ZERO ? access.offset : index.words[cluster];
  }

  /** Gives each cluster the word of the one that {@code senders} names. */
  Task permute(Task word, Task senders) {
    int[] known = senders.words;
    if (senders.opcode != Opcode.CONST) {
      return apply(Opcode.COMMCLPERM, word, senders);
    }
    if (Arrays.equals(known, perCluster(cluster -> cluster))) {
      return word;
    }
    int pattern =
        IntStream.range(0, Math.min(clusters, PATTERN_DIGITS))
            .map(c -> known[c] % PATTERN_DIGITS << (c * PATTERN_BITS))
            .sum();
    boolean repeats =
        Arrays.equals(
            known,
            perCluster(c -> (c & -PATTERN_DIGITS) + known[c % PATTERN_DIGITS] % PATTERN_DIGITS));
    if (!repeats
        || (!patterns.contains(pattern) && patterns.size() == Image.countRegister(machine))) {
      return apply(Opcode.COMMCLPERM, word, senders);
    }
    patterns.add(pattern);
    Task task = add(new Task(Opcode.COMMUCPERM, List.of(local(word)), span));
    task.words = new int[] {pattern};
    if (lastPermutation != null
        && areOneBurst(lastPermutation.operands.getFirst(), task.operands.getFirst())) {
      task.orders.add(new Task.Order(lastPermutation, 1, true));
    }
    lastPermutation = task;
    return task;
  }

  /**
   * Words of one array that is not written in between cross at one a cycle, as in Stanford's
   * schedule. The array and the one that they go to are then in use for the shortest time.
   */
  private boolean areOneBurst(Task first, Task second) {
    List<Task> accesses = current.accesses.getOrDefault(second.area, List.of());
    int place = accesses.indexOf(first);
    return place >= 0
        && accesses.indexOf(second) == place + 1
        && second.operands.getFirst().opcode == Opcode.CONST;
  }

  /** Transposes a square of words, of which each cluster has a row, in one permutation a word. */
  List<Task> transpose(List<Task> row) {
    Area before = new Area("rows", clusters, span);
    Area after = new Area("columns", clusters, span);
    IntStream.range(0, clusters).forEach(k -> write(before, constant(k), row.get(k)));
    for (int step = 0; step < clusters; step++) {
      int k = step;
      Task sender = constant(perCluster(c -> (c + k) % clusters));
      write(
          after,
          sender,
          permute(read(before, constant(perCluster(c -> Math.floorMod(c - k, clusters)))), sender));
    }
    return IntStream.range(0, clusters).mapToObj(k -> read(after, constant(k))).toList();
  }
}
