package dev.lockstep.targets.imagine;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Span;
import dev.lockstep.core.Tensor;
import dev.lockstep.imagine.asm.Line;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes placed blocks as a listing, and notes the order in which each port moves its words. */
final class Emission {
  private static final Word.Variable ZERO = new Word.Variable("zero", false);

  private final Description machine;
  private final List<Line> lines = new ArrayList<>();
  private final Map<Integer, Integer> patterns = new LinkedHashMap<>();
  private final Map<Task, Integer> names = new HashMap<>();
  private final List<Slot> slots = new ArrayList<>();
  private final List<Channel> residents = new ArrayList<>();
  private int count;

  /**
   * A channel's word passes a port in pass {@code iteration + stage}. Those of a pass are in order.
   */
  record Slot(Channel channel, int port, int stage) {}

  Emission(Description machine) {
    this.machine = machine;
  }

  List<Slot> slots() {
    return slots;
  }

  /** Returns the channels that are read once from port 0, before all else. */
  List<Channel> residents() {
    return residents;
  }

  int instructions() {
    return count;
  }

  private void directive(Line.Keyword keyword, Line.Field... fields) {
    lines.add(new Line.Directive(keyword, List.of(fields)));
  }

  private Word.Variable variable(Task task, int copy) {
    String stem =
        task.channel != null ? task.channel.name() : task.opcode == Opcode.CONST ? "const" : "tmp";
    int number = names.computeIfAbsent(task, _ -> names.size());
    return new Word.Variable(
        stem.replaceAll("\\W", "_") + "#" + number + (task.isResident ? "" : "." + copy),
        task.isFloat);
  }

  private static Line.Field value(int[] words) {
    boolean isUniform = IntStream.of(words).distinct().count() == 1;
    return Line.Field.of(
        "VALUE",
        IntStream.of(words)
            .limit(isUniform ? 1 : words.length)
            .mapToObj(
                word ->
                    Math.abs((long) word) < 1 << Short.SIZE
                        ? Integer.toString(word)
                        : "0x" + HexFormat.of().toHexDigits(word))
            .collect(Collectors.joining(":")));
  }

  private void emit(Word word) {
    lines.addAll(word.lines(count++));
  }

  /** Loads the zero indices, the patterns and the residents, one an instruction. */
  void prologue(List<Placed> blocks, Span span) {
    Unit controller = machine.units(Unit.Kind.CONTROLLER).getFirst();
    List<Task> all = blocks.stream().flatMap(block -> block.choices.tasks.stream()).toList();
    if (all.stream().anyMatch(task -> task.operands.contains(Task.ZERO))) {
      Word word = new Word(machine);
      word.start(controller, Opcode.CONST, List.of(), 0, span, List.of(value(new int[1])));
      List<Place.Register> indices =
          machine.files().stream()
              .filter(file -> Placed.lowest(file, machine) > 0)
              .map(file -> new Place.Register(file, 0))
              .toList();
      word.finish(new Place.Output(controller, 0), Opcode.CONST, ZERO, indices, 0);
      emit(word);
    }
    for (Task task : all) {
      if (task.opcode == Opcode.COMMUCPERM
          && patterns.putIfAbsent(task.words[0], patterns.size()) == null) {
        Word word = new Word(machine);
        word.start(
            controller,
            Opcode.CONST,
            List.of(),
            0,
            task.span,
            List.of(value(task.words), Line.Field.of("UCRF_WR", patterns.size() - 1)));
        emit(word);
      }
    }
  }

  void residents(Placed block) {
    for (int value = block.choices.issued; value < block.choices.tasks.size(); value++) {
      Task task = block.choices.tasks.get(value);
      Unit unit = machine.units(task.opcode.kind()).getFirst();
      Word word = new Word(machine);
      word.start(unit, task.opcode, List.of(), 0, task.span, fields(task, block, 0));
      word.finish(
          new Place.Output(unit, 0), task.opcode, variable(task, 0), registers(block, value, 0), 0);
      emit(word);
      if (task.channel != null) {
        residents.add(task.channel);
      }
    }
  }

  private static List<Place.Register> registers(Placed block, int value, int copy) {
    return block.destinations(value).stream()
        .map(file -> new Place.Register(file, block.register(value, file, copy)))
        .toList();
  }

  private static List<Line.Field> fields(Task task, Placed block, int copy) {
    if (task.area != null) {
      return List.of(Line.Field.of("SP_BASE", block.address(task.area, copy) + task.offset));
    }
    return task.opcode == Opcode.CONST ? List.of(value(task.words)) : List.of();
  }

  private static int stages(Placed block) {
    int last =
        IntStream.range(0, block.choices.issued)
            .map(
                i ->
                    block.schedule.time(i)
                        + delay(block.choices.tasks.get(i), block.choices.machine))
            .max()
            .orElse(0);
    return (last + block.period() - block.interval) / block.period() + 1;
  }

  private static int delay(Task task, Description machine) {
    return task.hasEffect() ? 0 : machine.latency(task.opcode) - 1;
  }

  void block(Placed block) {
    List<Word> words = Stream.generate(() -> new Word(machine)).limit(block.period()).toList();
    for (int copy = 0; copy < block.copies; copy++) {
      for (int operation = 0; operation < block.choices.issued; operation++) {
        operation(block, operation, copy, words);
      }
    }
    words.forEach(this::emit);
    IntStream.range(0, block.choices.issued)
        .boxed()
        .sorted(
            Comparator.comparingInt(operation -> block.schedule.time(operation) % block.interval))
        .forEach(
            operation -> {
              Channel channel = block.choices.tasks.get(operation).channel;
              if (channel != null) {
                slots.add(
                    new Slot(
                        channel,
                        block.way(operation).unit().index(),
                        block.schedule.time(operation) / block.interval));
              }
            });
  }

  private void operation(Placed block, int operation, int copy, List<Word> words) {
    Task task = block.choices.tasks.get(operation);
    Choices.Way way = block.way(operation);
    int period = block.period();
    int start = block.schedule.time(operation) + copy * block.interval;
    List<Word.Held> operands = new ArrayList<>();
    for (int i = 0; i < task.operands.size(); i++) {
      Task operand = task.operands.get(i);
      RegisterFile file = way.file(i);
      operands.add(
          operand == Task.ZERO
              ? new Word.Held(ZERO, new Place.Register(file, 0))
              : new Word.Held(
                  variable(operand, copy),
                  new Place.Register(
                      file, block.register(block.choices.number(operand), file, copy))));
    }
    Word word = words.get(start % period);
    word.start(
        way.unit(), task.opcode, operands, start / period, task.span, fields(task, block, copy));
    if (task.opcode == Opcode.COMMUCPERM) {
      word.readController(requireNonNull(patterns.get(task.words[0])));
    }
    if (!task.hasEffect()) {
      int end = start + delay(task, machine);
      words
          .get(end % period)
          .finish(
              new Place.Output(way.unit(), task.port),
              task.opcode,
              variable(task, copy),
              registers(block, operation, copy),
              end / period);
    }
  }

  /** Writes the loop over the work-items, with those inside it. */
  void loop(List<Block> blocks, List<Placed> placed) {
    Placed first = placed.getFirst();
    int port =
        IntStream.range(0, first.choices.issued)
            .filter(i -> first.choices.tasks.get(i).opcode == Opcode.DATA_IN)
            .map(i -> first.way(i).unit().index())
            .min()
            .orElse(-1);
    // With no stream to run out, the host puts the count in the last microcontroller register.
    directive(
        Line.Keyword.LOOP,
        port >= 0
            ? Line.Field.of("STREAM", port)
            : Line.Field.of("UCRF", Image.countRegister(machine)),
        Line.Field.of("STAGES", stages(first)));
    int depth = 0;
    for (int i = 0; i < placed.size(); i++) {
      int wanted = blocks.get(i).depth;
      if (wanted > depth) {
        directive(Line.Keyword.LOOP, new Line.Field("WHILE", "", ""));
      } else if (wanted < depth) {
        directive(Line.Keyword.END_LOOP);
      }
      depth = wanted;
      block(placed.get(i));
    }
    directive(Line.Keyword.END_LOOP);
  }

  /** Returns all that was written, under a heading. */
  Listing listing(String name, Items items, Pipeline pipeline) {
    return Listing.of(
        name + ".uc",
        Stream.concat(heading(name, items, pipeline).stream(), lines.stream()).toList());
  }

  private List<Line> heading(String name, Items items, Pipeline pipeline) {
    List<Line> heading = new ArrayList<>();
    Grid grid = items.grid();
    heading.add(
        new Line.Comment(
            " "
                + name
                + ", for a global size of "
                + Tensor.describe(Arrays.copyOf(grid.global(), grid.dimensions()))));
    if (pipeline.interval() > 0) {
      heading.add(
          new Line.Comment(
              " initiation interval "
                  + pipeline.interval()
                  + ", bound "
                  + pipeline.bound()
                  + "; a pass takes "
                  + pipeline.copies() * items.copies() * machine.clusters()
                  + " work-items"));
    }
    heading.add(
        new Line.Directive(
            Line.Keyword.LOCKSTEP, List.of(Line.Field.of("VERSION", Listing.VERSION))));
    Set<String> taken = new HashSet<>();
    Map<Integer, List<Slot>> ports =
        slots.stream()
            .collect(Collectors.groupingBy(Slot::port, TreeMap::new, Collectors.toList()));
    ports.forEach(
        (port, users) -> {
          String stem =
              users.stream()
                  .map(slot -> slot.channel().name())
                  .distinct()
                  .collect(Collectors.joining("+"))
                  .replaceAll("[^\\w+]", "_");
          heading.add(
              new Line.Directive(
                  Line.Keyword.STREAM,
                  List.of(
                      Line.Field.of("PORT", port),
                      Line.Field.of("NAME", taken.add(stem) ? stem : stem + "." + port))));
        });
    return heading;
  }
}
