package dev.lockstep.targets.imagine;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Guards;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Faults;
import dev.lockstep.core.Span;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Setting;
import dev.lockstep.targets.Refusals;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a prepared kernel into tasks for the clusters, and channels for the host. */
final class Selection {
  private final Survey survey;
  private final Tasks out;
  private final Description machine;
  private final Set<Node> turned;
  private final ToLongFunction<Memory> sizes;

  private final Block setup = new Block(0);
  private final List<Channel> channels = new ArrayList<>();
  private final Set<Node.Check> hostChecks = new LinkedHashSet<>();
  private final Map<Memory, Area> areas = new HashMap<>();

  private final IdentityHashMap<Node, Tile> tiles = new IdentityHashMap<>();

  private final Map<Value, Task> tasks = new HashMap<>();
  private final List<Channel.Complaint> checks = new ArrayList<>();
  private Items.View view = Items.View.PLAIN;
  private @Nullable Steadiness steadiness;

  /** The number of the first check that has failed, or 0. */
  private Task fault;

  /** Whether a work-item is still in the loop at hand, or null outside loops. */
  private @Nullable Task active;

  /** A turned access: a channel for each column, and a word for each copy of the kernel. */
  private record Tile(List<Channel> channels, List<Task> words) {}

  private Selection(
      Kernel kernel, Survey survey, Description machine, ToLongFunction<Memory> sizes) {
    turned = Tiling.turned(kernel, survey);
    this.survey =
        turned.isEmpty()
            ? survey
            : new Survey(new Items(survey.items.grid(), machine.clusters(), true));
    this.machine = machine;
    this.sizes = sizes;
    out = new Tasks(machine, kernel.signature().span());
    fault = out.constant(0);
  }

  /** Takes the bytes of each buffer, or a negative number if they are not known. */
  static Work run(Kernel kernel, Survey survey, Description machine, ToLongFunction<Memory> sizes) {
    Selection selection = new Selection(kernel, survey, machine, sizes);
    Items items = selection.survey.items;
    IntStream.range(0, items.copies()).forEach(copy -> selection.copy(kernel, copy));
    return new Work(
        selection.setup,
        selection.out.blocks,
        selection.channels,
        List.copyOf(selection.hostChecks),
        items);
  }

  private void copy(Kernel kernel, int copy) {
    view = new Items.View(copy, false);
    steadiness = new Steadiness(kernel, survey, view);
    tasks.clear();
    checks.clear();
    fault = out.constant(0);
    region(kernel.body(), List.of());
    if (!checks.isEmpty()) {
      out.stream(channel(new Channel.Fault(List.copyOf(checks)), true, view), fault);
    }
  }

  private Channel channel(Channel.Content content, boolean isOutput, Items.View seen) {
    channels.add(new Channel(content, isOutput, seen));
    return channels.getLast();
  }

  private void region(Region region, List<Value> conditions) {
    for (Node node : region.nodes()) {
      Access place = node.place();
      if (place != null) {
        access(node, place, conditions);
        continue;
      }
      switch (node) {
        case Value value -> {
          if (!survey.isPositional(value)) {
            tasks.put(value, operation(value));
          }
        }
        case Node.If branch -> {
          // What passes over a flat branch is never used, so its results need no selection.
          region(branch.then(), Guards.conjuncts(branch.condition()));
          bind(branch.results(), all(branch.then().yields()));
        }
        case Node.Loop loop -> loop(loop, conditions);
        case Node.Shuffle shuffle -> shuffle(shuffle);
        case Node.Check check -> check(check);
        default -> {}
      }
    }
  }

  private void bind(List<Value> values, List<Task> words) {
    IntStream.range(0, values.size()).forEach(i -> tasks.put(values.get(i), words.get(i)));
  }

  private List<Task> all(List<Value> values) {
    return values.stream().map(this::get).toList();
  }

  /** A positional value is made only if the clusters need it, since most are only addresses. */
  private Task get(Value value) {
    Task task = tasks.get(value);
    if (task == null) {
      Span outer = out.span;
      task =
          out.atEntry(
              () ->
                  requireNonNull(steadiness)
                      .of(value)
                      .map(out::constant)
                      .orElseGet(() -> value.isLeaf() ? leaf(value) : operation(value)));
      task.isFloat |= value.type().isFloat();
      tasks.put(value, task);
      out.span = outer;
    }
    return task;
  }

  private Task leaf(Value leaf) {
    Task task = out.stream(channel(new Channel.Leaf(leaf), false, view));
    task.isResident = leaf.op() == Op.ARGUMENT;
    return task;
  }

  private Task operation(Value value) {
    out.span = value.span();
    Task task = Operators.select(value, all(value.inputs()), out);
    task.isFloat |= value.type().isFloat() && value.op() != Op.BITCAST;
    return task;
  }

  /** Returns whether a work-item is here and meets some conditions, or null if all do. */
  private @Nullable Task guard(List<Value> conditions) {
    return Stream.concat(Stream.ofNullable(active), all(conditions).stream())
        .reduce((a, b) -> out.apply(Opcode.AND, a, b))
        .orElse(null);
  }

  private void access(Node node, Access place, List<Value> conditions) {
    out.span = place.span();
    Task word = node instanceof Node.Store store ? get(store.value()) : null;
    Task result =
        Preparation.isOnChip(place, survey)
            ? onChip(place, word, conditions)
            : streamed(node, place, word, conditions);
    if (node instanceof Node.Load load) {
      requireNonNull(result).isFloat = place.cell().type().isFloat();
      tasks.put(load.result(), result);
    }
  }

  /** A work-item that is passed over reads word 0, and writes back what it read. */
  private @Nullable Task onChip(Access place, @Nullable Task word, List<Value> conditions) {
    Area area = areas.computeIfAbsent(place.memory(), memory -> area(memory, place.span()));
    Task index = get(place.offset());
    boolean isKnown =
        index.opcode == Opcode.CONST
            && IntStream.of(index.words).allMatch(at -> at >= 0 && at < area.size);
    Task guard = (isKnown && word == null) ? null : guard(conditions);
    Task used =
        (guard == null || isKnown)
            ? index
            : out.apply(Opcode.SELECT, index, out.constant(0), guard);
    if (word == null) {
      return out.read(area, used);
    }
    out.write(
        area,
        used,
        guard == null ? word : out.apply(Opcode.SELECT, word, out.read(area, used), guard));
    return null;
  }

  private Area area(Memory memory, Span span) {
    Area area =
        new Area(
            memory.name(),
            (int) Math.min(Integer.MAX_VALUE, Math.ceilDiv(memory.bytes(), Integer.BYTES)),
            span);
    byte[] contents = memory.contents();
    if (contents != null) {
      MemorySegment table =
          MemorySegment.ofArray(Arrays.copyOf(contents, area.size * Integer.BYTES));
      for (int i = 0; i < Math.min(area.size, machine.get(Setting.SCRATCHPAD)); i++) {
        int entry = (int) Cell.I32.read(table, (long) i * Integer.BYTES);
        Task word = new Task(Opcode.CONST, List.of(), span);
        word.words = out.perCluster(_ -> entry);
        setup.effects.add(Task.write(area, i, Task.ZERO, word, span));
      }
    }
    return area;
  }

  private @Nullable Task streamed(
      Node node, Access place, @Nullable Task word, List<Value> conditions) {
    List<Value> known = conditions.stream().filter(survey::isPositional).toList();
    List<Value> rest =
        conditions.stream().filter(condition -> !survey.isPositional(condition)).toList();
    long bytes = sizes.applyAsLong(place.memory());
    if (active != null) {
      return early(place, conditions, known, bytes);
    }
    Channel flag = null;
    if (!rest.isEmpty() && (word != null || (bytes >= 0 && survey.mayLeave(place, known, bytes)))) {
      flag = channel(new Channel.Flag(), true, view);
      out.stream(flag, requireNonNull(guard(rest)));
    }
    Channel.Traffic traffic = new Channel.Traffic(place, known, flag, !rest.isEmpty());
    if (turned.contains(node)) {
      return turn(node, traffic, word);
    }
    if (word != null) {
      return out.stream(channel(traffic, true, view), word);
    }
    Task read = out.stream(channel(traffic, false, view));
    read.isResident = place.offset().isConstant() && conditions.isEmpty();
    return read;
  }

  /** Reads a word that a loop loads before the loop, whether or not that comes to it. */
  private Task early(Access place, List<Value> conditions, List<Value> known, long bytes) {
    if (bytes >= 0 && survey.mayLeave(place, known, bytes)) {
      Task isInside =
          out.apply(Opcode.ULT, get(place.offset()), out.constant((int) place.places(bytes)));
      fail(Faults.outside(place), isInside, guard(conditions));
    }
    return out.atEntry(
        () -> out.stream(channel(new Channel.Traffic(place, known, null, true), false, view)));
  }

  /** Loads for all copies in the first, or stores for all in the last. */
  private @Nullable Task turn(Node node, Channel.Traffic traffic, @Nullable Task word) {
    int copies = survey.items.copies();
    // Made in the first copy, so that each work-item's stores are scattered in their order.
    Tile tile =
        tiles.computeIfAbsent(
            node,
            _ ->
                new Tile(
                    IntStream.range(0, copies)
                        .mapToObj(
                            copy -> channel(traffic, word != null, new Items.View(copy, true)))
                        .toList(),
                    new ArrayList<>()));
    if (word == null) {
      if (tile.words().isEmpty()) {
        tile.words().addAll(out.transpose(tile.channels().stream().map(out::stream).toList()));
      }
      return tile.words().get(view.copy());
    }
    tile.words().add(word);
    if (tile.words().size() == copies) {
      List<Task> columns = out.transpose(tile.words());
      IntStream.range(0, copies)
          .forEach(copy -> out.stream(tile.channels().get(copy), columns.get(copy)));
    }
    return null;
  }

  private void shuffle(Node.Shuffle shuffle) {
    int lanes = Node.Shuffle.LANES;
    if (machine.clusters() % lanes != 0 || survey.items.grid().groupItems() % lanes != 0) {
      throw Refusals.at(
          shuffle.span(),
          "a sub-group is "
              + lanes
              + " clusters, but the machine has "
              + machine.clusters()
              + " and a work-group has "
              + survey.items.grid().groupItems()
              + " work-items",
          "make both multiples of " + lanes);
    }
    out.span = shuffle.span();
    Task lane = get(shuffle.lane());
    Task senders = lane;
    if (lane.opcode == Opcode.CONST) {
      senders = out.constant(out.perCluster(c -> (c & -lanes) | (lane.words[c] & (lanes - 1))));
    } else if (machine.clusters() > lanes) {
      senders =
          out.apply(
              Opcode.OR,
              out.apply(Opcode.AND, lane, out.constant(lanes - 1)),
              out.constant(out.perCluster(c -> c & -lanes)));
    }
    tasks.put(shuffle.result(), out.permute(get(shuffle.value()), senders));
  }

  private void check(Node.Check check) {
    if (active == null && survey.isPositional(check.holds())) {
      hostChecks.add(check);
      return;
    }
    out.span = check.span();
    fail(check.message(), get(check.holds()), active);
  }

  private boolean mayFail(Node node) {
    Access place = node.place();
    return node instanceof Node.Check || (place != null && !Preparation.isOnChip(place, survey));
  }

  /** Notes a fault of the work-items that come here and do not meet a condition. */
  private void fail(String message, Task holds, @Nullable Task isHere) {
    checks.add(new Channel.Complaint(message, out.span));
    Task number = out.apply(Opcode.SELECT, out.constant(0), out.constant(checks.size()), holds);
    Task reached =
        isHere == null ? number : out.apply(Opcode.SELECT, number, out.constant(0), isHere);
    fault =
        fault.opcode == Opcode.CONST ? reached : out.apply(Opcode.SELECT, fault, reached, fault);
  }

  /**
   * All clusters go round while any work-item does. What the loop carries is in the scratchpad, and
   * a work-item that has left changes neither its results nor its arrays.
   */
  private void loop(Node.Loop loop, List<Value> conditions) {
    out.span = loop.span();
    Task outer = active;
    boolean hasChecks = loop.body().all().stream().anyMatch(this::mayFail);
    List<Task> first = new ArrayList<>(all(loop.inputs()));
    first.add(Objects.requireNonNullElse(guard(conditions), out.constant(1)));
    first.addAll(hasChecks ? List.of(fault) : List.of());
    List<Area> state = first.stream().map(_ -> out.variable()).toList();
    List<Area> results = loop.results().stream().map(_ -> out.variable()).toList();
    IntStream.range(0, state.size()).forEach(i -> out.write(state.get(i), first.get(i)));

    out.begin(1);
    List<Task> carried = state.stream().map(out::read).toList();
    bind(loop.carried(), carried);
    Task inside = carried.get(loop.carried().size());
    active = inside;
    fault = hasChecks ? carried.getLast() : fault;
    region(loop.body(), List.of());
    out.span = loop.span();
    for (int i = 0; i < results.size(); i++) {
      out.write(
          results.get(i),
          out.apply(
              Opcode.SELECT, get(loop.body().yields().get(i)), out.read(results.get(i)), inside));
    }
    Task wanted = out.apply(Opcode.AND, inside, get(loop.again()));
    // After a fault its words mean nothing, and might never end the loop.
    Task again = hasChecks ? out.apply(Opcode.SELECT, out.constant(0), wanted, fault) : wanted;
    List<Task> next = new ArrayList<>(all(loop.next()));
    next.addAll(List.of(again, fault));
    IntStream.range(0, state.size()).forEach(i -> out.write(state.get(i), next.get(i)));
    out.apply(Opcode.TEST, again);

    out.begin(-1);
    active = outer;
    fault = hasChecks ? out.read(state.getLast()) : fault;
    bind(loop.results(), results.stream().map(out::read).toList());
  }
}
