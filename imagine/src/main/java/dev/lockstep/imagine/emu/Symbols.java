package dev.lockstep.imagine.emu;

import dev.lockstep.imagine.emu.Location.Kind;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Instruction;
import dev.lockstep.imagine.isa.Instruction.Mention;
import dev.lockstep.imagine.isa.Instruction.Transfer;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.Program;
import dev.lockstep.imagine.isa.Setting;
import dev.lockstep.imagine.isa.Unit;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the state that a name stands for, from a listing's variables and comments. */
public final class Symbols {
  private static final Pattern PLAIN =
      Pattern.compile("(RF:[0-9]{1,5}|SP|UCRF):([0-9]{1,6})(?::([0-9]{1,6}))?");
  private static final Pattern SIZED = Pattern.compile("(.+):([0-9]{1,6})");

  private final Program code;
  private final Map<String, Location> streams = new LinkedHashMap<>();
  private final Map<String, Location> fixed = new LinkedHashMap<>();

  /** The variables that are read before they are written, and where. */
  private final Map<String, Set<Location>> initial = new LinkedHashMap<>();

  /** What each register holds at the end. */
  private final Map<Place, Transfer> last = new LinkedHashMap<>();

  private final Set<Integer> inputs = new TreeSet<>();

  /** The microcontroller registers that the microcode sets. */
  private final BitSet constants = new BitSet();

  public Symbols(Program code) {
    this.code = code;
    List<Instruction> instructions = code.instructions();
    for (int place = 0; place < instructions.size(); place++) {
      code.overlappedFrom(place).forEach(each -> each.takes().forEach(this::take));
      Instruction instruction = instructions.get(place);
      for (Transfer drive : instruction.drives()) {
        drive(drive, place);
      }
      instruction.takes().forEach(this::take);
      instruction.operations().stream()
          .filter(
              operation ->
                  operation.opcode() == Opcode.CONST && operation.address() != Instruction.ABSENT)
          .forEach(operation -> constants.set(operation.address()));
      instruction.remarks().forEach(remark -> remark.mentions().forEach(this::mention));
    }
    code.streamNames().forEach((name, port) -> streams.put(name, stream(port)));
  }

  private Location stream(int port) {
    return streams.getOrDefault(
        "IN:" + port, streams.getOrDefault("OUT:" + port, Location.stream(port, false)));
  }

  private static boolean isFloat(Transfer transfer) {
    return transfer.type().equals("FLOAT");
  }

  private static Location register(Transfer transfer) {
    Place.Register register = (Place.Register) transfer.place();
    return new Location(
        Kind.REGISTER, register.file().number(), register.index(), 1, isFloat(transfer));
  }

  private void drive(Transfer drive, int place) {
    if (drive.place() instanceof Place.Output(Unit unit, int port)) {
      if (unit.kind() == Unit.Kind.STREAM) {
        streams.putIfAbsent("IN:" + unit.index(), Location.stream(unit.index(), isFloat(drive)));
        inputs.add(unit.index());
      } else if (port == 0 && code.isCutAtStart() && !isStarted(unit, place)) {
        addInitial(drive, new Location(Kind.IN_FLIGHT, unit.id(), place, 1, isFloat(drive)));
      }
    } else if (last.putIfAbsent(drive.place(), drive) == null) {
      addInitial(drive, register(drive));
    }
  }

  private void addInitial(Transfer transfer, Location location) {
    initial.computeIfAbsent(transfer.variable(), _ -> new LinkedHashSet<>()).add(location);
  }

  private boolean isStarted(Unit unit, int due) {
    return IntStream.iterate(due, place -> place >= 0, place -> place - 1)
        .anyMatch(
            place ->
                code.instructions()
                    .get(place)
                    .operation(unit)
                    .filter(
                        operation -> place + code.machine().latency(operation.opcode()) - 1 == due)
                    .isPresent());
  }

  private void take(Transfer take) {
    if (take.place() instanceof Place.Register) {
      last.put(take.place(), take);
    } else if (take.place() instanceof Place.Input input
        && input.unit().kind() == Unit.Kind.STREAM) {
      streams.putIfAbsent(
          "OUT:" + input.unit().index(), Location.stream(input.unit().index(), isFloat(take)));
    }
  }

  private void mention(Mention mention) {
    int index = mention.index();
    if (mention.file().equals(Mention.CONTROLLER)
        && index < code.machine().get(Setting.CONTROLLER_REGISTERS)) {
      fixed.putIfAbsent(mention.variable(), new Location(Kind.CONTROLLER, 0, index, 1, false));
    } else if (mention.file().equals(Mention.SCRATCHPAD)
        && index < code.machine().get(Setting.SCRATCHPAD)) {
      fixed.putIfAbsent(mention.variable(), new Location(Kind.SCRATCHPAD, 0, index, 0, false));
    }
  }

  /** Tells whether the microcode reads a stream. */
  public boolean isInput(int port) {
    return inputs.contains(port);
  }

  /** Returns the names of the streams, the arrays, and the variables that have no value yet. */
  public Set<String> names() {
    Set<String> names = new LinkedHashSet<>(streams.keySet());
    names.addAll(fixed.keySet());
    names.addAll(initial.keySet());
    names.remove("");
    return names;
  }

  /** Returns the names of what the microcode reads and does not make, but for arrays. */
  public Set<String> needed() {
    Set<String> needed = new LinkedHashSet<>(initial.keySet());
    needed.remove("");
    for (int port : inputs) {
      needed.add(
          code.streamNames().entrySet().stream()
              .filter(named -> named.getValue() == port)
              .map(Map.Entry::getKey)
              .findFirst()
              .orElse("IN:" + port));
    }
    fixed.forEach(
        (name, location) -> {
          if (location.kind() == Kind.CONTROLLER && !constants.get(location.index())) {
            needed.add(name);
          }
        });
    return needed;
  }

  /** Returns every place where a name's value must be at the start, or none if it is unknown. */
  public List<Location> atStart(String name) {
    return place(name)
        .map(List::of)
        .orElseGet(() -> List.copyOf(initial.getOrDefault(name, Set.of())));
  }

  /** Returns a place that has a name's value at the end. */
  public Optional<Location> atEnd(String name) {
    return place(name)
        .or(
            () ->
                last.values().stream()
                    .filter(transfer -> transfer.variable().equals(name))
                    .findFirst()
                    .map(Symbols::register));
  }

  private Optional<Location> place(String name) {
    Matcher plain = PLAIN.matcher(name);
    Matcher sized = SIZED.matcher(name);
    if (streams.containsKey(name)) {
      return Optional.of(streams.get(name));
    }
    if (plain.matches()) {
      String space = plain.group(1);
      Kind kind =
          space.equals("SP")
              ? Kind.SCRATCHPAD
              : space.equals("UCRF") ? Kind.CONTROLLER : Kind.REGISTER;
      int owner = kind == Kind.REGISTER ? Integer.parseInt(space.substring("RF:".length())) : 0;
      return within(
          kind,
          owner,
          Integer.parseInt(plain.group(2)),
          plain.group(3) == null ? 1 : Integer.parseInt(plain.group(3)));
    }
    Location named = fixed.get(sized.matches() ? sized.group(1) : name);
    if (named == null || named.kind() != Kind.SCRATCHPAD) {
      return Optional.ofNullable(fixed.get(name));
    }
    return within(
        Kind.SCRATCHPAD,
        0,
        named.index(),
        sized.matches() ? Integer.parseInt(sized.group(2)) : extent(named));
  }

  /** A listing gives no sizes, so an array reaches to the next one. */
  private int extent(Location array) {
    return fixed.values().stream()
            .filter(other -> other.kind() == Kind.SCRATCHPAD && other.index() > array.index())
            .mapToInt(Location::index)
            .min()
            .orElse(code.machine().get(Setting.SCRATCHPAD))
        - array.index();
  }

  private Optional<Location> within(Kind kind, int owner, int index, int size) {
    Description machine = code.machine();
    int limit =
        kind == Kind.REGISTER
            ? (owner < machine.files().size() ? machine.files().get(owner).size() : 0)
            : machine.get(
                kind == Kind.SCRATCHPAD ? Setting.SCRATCHPAD : Setting.CONTROLLER_REGISTERS);
    return Optional.of(new Location(kind, owner, index, size, false))
        .filter(_ -> size > 0 && index + size <= limit);
  }
}
