package dev.lockstep.imagine.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.core.Spelling;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.Instruction;
import dev.lockstep.imagine.isa.Opcode;
import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Unit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the parts of a machine that a listing's words name. */
final class Names {
  private static final Pattern BUS = Pattern.compile("B:([0-9]{1,9})");
  private static final Pattern REGISTER =
      Pattern.compile("RF:([0-9]{1,9}):(IN|OUT):0:REG:([0-9]{1,9})");

  private final Description machine;
  private final Map<String, Place> sources = new HashMap<>();
  private final Map<String, Place> sinks = new HashMap<>();

  Names(Description machine) {
    this.machine = machine;
    for (Unit unit : machine.units()) {
      for (int port = 0; port < unit.buses().size(); port++) {
        Place output = new Place.Output(unit, port);
        sources.put(Spellings.of(output, true), output);
      }
      for (RegisterFile file : unit.inputs()) {
        Place input = new Place.Input(unit, file);
        sinks.put(Spellings.of(input, false), input);
      }
    }
  }

  static InputException mistake(Span span, String rule, String message) {
    return new InputException(Diagnostic.error(span, rule, message));
  }

  /** Returns the number of a bus, or {@link Instruction#ABSENT} for another word. */
  static int bus(String word) {
    Matcher bus = BUS.matcher(word);
    return bus.matches() ? Integer.parseInt(bus.group(1)) : Instruction.ABSENT;
  }

  Place place(String word, boolean isSource, Span span) {
    Matcher register = REGISTER.matcher(word);
    if (register.matches() && register.group(2).equals(isSource ? "OUT" : "IN")) {
      return register(
          Integer.parseInt(register.group(1)), Integer.parseInt(register.group(3)), span);
    }
    Place place = (isSource ? sources : sinks).get(word);
    if (place == null) {
      throw mistake(
          span,
          "wiring",
          "this machine has no `" + word + "` that " + (isSource ? "drives" : "reads") + " a bus");
    }
    return place;
  }

  private Place register(int number, int index, Span span) {
    if (number >= machine.files().size()) {
      throw mistake(span, "wiring", "the last register file is RF:" + (machine.files().size() - 1));
    }
    RegisterFile file = machine.files().get(number);
    if (index >= file.size()) {
      throw mistake(
          span,
          "register-overflow",
          file + " has " + file.size() + " registers, so there is no register " + index);
    }
    return new Place.Register(file, index);
  }

  static Opcode opcode(String name, Span span) {
    List<String> all = Stream.of(Opcode.values()).map(Opcode::name).toList();
    return Opcode.named(name)
        .orElseThrow(
            () ->
                new InputException(
                    Diagnostic.error(
                            span, "operation", "Lockstep knows no operation `" + name + "`")
                        .withFix(
                            Spelling.nearest(name, all)
                                .map(near -> "did you mean " + near + "?")
                                .orElse(null))));
  }

  Unit unit(String label, Opcode opcode, Span span) {
    if (opcode.kind() == Unit.Kind.STREAM) {
      throw mistake(
          span, "operation", opcode + " has no line of its own: the stream's transfer starts it");
    }
    List<Unit> able = machine.units(opcode.kind());
    for (Unit unit : able) {
      if (unit.label().equals(label)) {
        return unit;
      }
    }
    String labels = able.stream().map(Unit::label).collect(Collectors.joining(" or "));
    throw mistake(span, "operation", opcode + " runs on " + labels + ", not on " + label);
  }
}
