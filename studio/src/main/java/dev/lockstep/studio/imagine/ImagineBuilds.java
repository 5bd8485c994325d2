package dev.lockstep.studio.imagine;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Scalar;
import dev.lockstep.core.Source;
import dev.lockstep.core.Traceable;
import dev.lockstep.core.Traceable.Cell;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.emu.Location;
import dev.lockstep.imagine.isa.Instruction;
import dev.lockstep.imagine.isa.Loop;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Program;
import dev.lockstep.imagine.isa.Unit;
import dev.lockstep.studio.debug.ArrayView;
import dev.lockstep.studio.debug.Build;
import dev.lockstep.studio.debug.Debuggee;
import dev.lockstep.studio.debug.Display;
import dev.lockstep.studio.debug.Format;
import dev.lockstep.studio.debug.Launched;
import dev.lockstep.studio.debug.Schedule;
import dev.lockstep.studio.debug.Sheet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows Imagine's listings on the page, with the eight clusters side by side. */
public final class ImagineBuilds {
  private static final int STRIDE = 1 << 13;

  private ImagineBuilds() {}

  /**
   * Checks a listing that is loaded.
   *
   * @param results the streams and variables to show as arrays
   */
  public static Build of(Imagine imagine, List<Diagnostic> findings, List<String> results) {
    Program code = imagine.emulator().program();
    List<Diagnostic> all = Stream.concat(findings.stream(), imagine.unbound().stream()).toList();
    Display display = display(imagine);
    Debuggee debuggee =
        new Debuggee(
            imagine,
            display,
            results.stream().map(name -> array(imagine, name, display)).toList(),
            null);
    return Build.unjudged(all, size(code), () -> schedule(code, findings), debuggee);
  }

  /** Shows a kernel's code, with the machine that its target has loaded if there is one. */
  public static Build compiled(Source listing, @Nullable Launched launched) {
    Imagine imagine =
        launched == null
            ? new Imagine(Imagine.assemble(listing.text()))
            : (Imagine) launched.machine();
    Program code = imagine.emulator().program();
    return Build.unjudged(
            List.of(),
            size(code),
            () -> schedule(code, List.of()),
            launched == null ? null : launched.shownBy(display(imagine)))
        .compiledTo(listing);
  }

  private static String size(Program code) {
    int size = code.instructions().size();
    return size + (size == 1 ? " instruction" : " instructions");
  }

  private static Display display(Imagine imagine) {
    Map<Integer, String> streams = new HashMap<>();
    imagine.emulator().program().streamNames().forEach((name, port) -> streams.put(port, name));
    List<Sheet> sheets =
        imagine.emulator().state().all().entrySet().stream()
            .map(space -> sheet(space.getKey(), space.getValue(), streams))
            .toList();
    return new Display("Imagine", STRIDE, sheets, Format.WORDS, _ -> Optional.empty());
  }

  private static Sheet sheet(String space, Location location, Map<Integer, String> streams) {
    String title =
        switch (location.kind()) {
          case REGISTER -> "RF:" + location.owner() + " " + space;
          case SCRATCHPAD -> "Scratchpad";
          case CONTROLLER -> "Microcontroller";
          case STREAM ->
              "Stream " + location.index() + " " + streams.getOrDefault(location.index(), "");
          case IN_FLIGHT -> "In flight: " + space;
        };
    String name =
        switch (location.kind()) {
          case REGISTER -> "RF:" + location.owner();
          case STREAM -> streams.getOrDefault(location.index(), space);
          default -> space;
        };
    IntFunction<String> cell = address -> name + "[" + address + "]";
    return new Sheet(
        space,
        title,
        0,
        1,
        cell,
        cell,
        unit -> location.kind() == Location.Kind.CONTROLLER ? "" : "cluster " + unit);
  }

  /** A stream has a row for each cycle that moves it, and other state one for each address. */
  private static ArrayView array(Imagine imagine, String name, Display display) {
    // This refuses a name that the listing does not have.
    imagine.words(name);
    Location location = imagine.symbols().atEnd(name).orElseThrow();
    boolean isStream = location.kind() == Location.Kind.STREAM;
    String space =
        imagine.emulator().state().all().entrySet().stream()
            .filter(each -> each.getValue().covers(location))
            .findFirst()
            .orElseThrow()
            .getKey();
    int units =
        location.kind() == Location.Kind.CONTROLLER
            ? 1
            : imagine.emulator().program().machine().clusters();
    Function<Traceable, List<Integer>> shape =
        machine ->
            List.of(
                isStream
                    ? ((Imagine) machine).emulator().streamLength(location.index()) / units
                    : location.size(),
                units);
    int first = isStream ? 0 : location.index();
    return new ArrayView(
        name,
        shape,
        display.format(location.isFloat() ? Scalar.FLOAT32 : Scalar.INT32, Format.HEX),
        i ->
            Optional.of(
                new ArrayView.Element(new Cell(space, i % units, first + i / units), 0, null)),
        List.of());
  }

  private static Schedule schedule(Program code, List<Diagnostic> findings) {
    List<Unit> units = code.machine().units();
    List<Instruction> instructions = code.instructions();
    List<Schedule.Column> columns = new ArrayList<>();
    TreeMap<Integer, Integer> byLine = new TreeMap<>();
    for (Instruction instruction : instructions) {
      byLine.put(instruction.span().line(), columns.size());
      List<String> work =
          units.stream()
              .map(unit -> instruction.operation(unit).map(ImagineBuilds::work).orElse(""))
              .toList();
      Schedule.Column column = new Schedule.Column(instruction.span(), work);
      columns.add(
          work.stream().allMatch(String::isEmpty)
              ? explainIdle(code, columns.size(), column)
              : column);
    }
    for (Diagnostic found : findings) {
      Map.Entry<Integer, Integer> owner = byLine.floorEntry(found.span().line());
      if (owner != null && found.severity() == Diagnostic.Severity.ERROR) {
        columns.set(
            owner.getValue(),
            columns.get(owner.getValue()).marked(Schedule.Mark.HAZARD, found.message(), List.of()));
      }
    }
    String loops =
        code.loops().stream()
            .map(
                loop ->
                    " The loop on line %s starts an iteration every %s cycle(s), in %s stage(s)."
                        .formatted(loop.span().line(), loop.length(), loop.stages()))
            .collect(Collectors.joining());
    return new Schedule(
        units.stream().map(Unit::name).toList(), columns, "A column is one cycle." + loops);
  }

  private static String work(Instruction.Operation operation) {
    return operation.opcode() == Opcode.NONE
        ? ""
        : operation.opcode() + (operation.stage() > 0 ? " @" + operation.stage() : "");
  }

  /** An instruction that starts nothing either moves results, or waits for some. */
  private static Schedule.Column explainIdle(Program code, int place, Schedule.Column idle) {
    if (!code.instructions().get(place).takes().isEmpty()) {
      return idle.marked(
          Schedule.Mark.NEEDED_NOP,
          "it starts nothing, but moves values over the buses",
          List.of());
    }
    Optional<Loop> loop = code.loopAt(place);
    int longest = Stream.of(Opcode.values()).mapToInt(code.machine()::latency).max().orElseThrow();
    for (int back = 1; back < longest; back++) {
      // Results of the loop's last pass are on their way too.
      for (int earlier :
          loop.isPresent()
              ? List.of(
                  place - back,
                  loop.get().first()
                      + Math.floorMod(place - back - loop.get().first(), loop.get().length()))
              : List.of(place - back)) {
        Optional<Instruction.Operation> awaited =
            earlier < 0 ? Optional.empty() : awaited(code, earlier, back);
        if (awaited.isPresent()) {
          String why =
              "it waits for "
                  + awaited.get().opcode()
                  + " of line "
                  + awaited.get().span().line()
                  + ", which takes "
                  + code.machine().latency(awaited.get().opcode())
                  + " cycles";
          return idle.marked(
              Schedule.Mark.NEEDED_NOP,
              why,
              List.of(code.instructions().get(earlier).span().line()));
        }
      }
    }
    return idle.marked(Schedule.Mark.SPARE_NOP, "no result is on its way", List.of());
  }

  private static Optional<Instruction.Operation> awaited(Program code, int place, int cyclesAgo) {
    return code.instructions().get(place).operations().stream()
        .filter(operation -> code.machine().latency(operation.opcode()) > cyclesAgo)
        .findFirst();
  }
}
