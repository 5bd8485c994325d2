package dev.lockstep.targets.imagine;

import dev.lockstep.core.Span;
import dev.lockstep.imagine.isa.Opcode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation of the clusters, before it has a unit and a time. */
final class Task {
  /** The index of an access at a known address. Register 0 of both index files always holds it. */
  static final Task ZERO = new Task(Opcode.CONST, List.of(), Span.ofFile(""));

  final Opcode opcode;

  /** In the order of the unit's inputs. */
  final List<Task> operands;

  final Span span;

  /** What it follows, beside its operands. */
  final List<Order> orders = new ArrayList<>();

  /** The word of a constant in each cluster, or the one word of a pattern. */
  int[] words = {};

  /** Which of the operation's results it is. */
  int port;

  @Nullable Area area;

  /** The word of its area from which the index counts. */
  int offset;

  @Nullable Channel channel;

  /** The write that saves its word in the scratchpad, once it has been spilt. */
  @Nullable Task spill;

  /** Whether it brings a spilt word back. */
  boolean isReload;

  boolean isFloat;

  /** Whether it is the same in every iteration, and is put into registers before the loop. */
  boolean isResident;

  /** It starts at least so long after another task, or exactly so long. */
  record Order(Task earlier, int latency, boolean isExact) {}

  Task(Opcode opcode, List<Task> operands, Span span) {
    this.opcode = opcode;
    this.operands = new ArrayList<>(operands);
    this.span = span;
  }

  static Task read(Area area, int offset, Task index, Span span) {
    return new Task(Opcode.SPREAD, List.of(index), span).at(area, offset);
  }

  static Task write(Area area, int offset, Task index, Task word, Span span) {
    return new Task(Opcode.SPWRITE, List.of(index, word), span).at(area, offset);
  }

  private Task at(Area where, int first) {
    area = where;
    offset = first;
    return this;
  }

  /** Returns another that makes the same word from the same operands, and is not resident. */
  Task again() {
    Task copy = new Task(opcode, operands, span);
    copy.words = words;
    copy.area = area;
    copy.offset = offset;
    copy.isFloat = isFloat;
    copy.isReload = isReload;
    copy.orders.addAll(orders);
    return copy;
  }

  void follow(Task earlier, int latency) {
    orders.add(new Order(earlier, latency, false));
  }

  boolean hasEffect() {
    return opcode.results() == 0;
  }
}
