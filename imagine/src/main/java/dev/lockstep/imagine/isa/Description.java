package dev.lockstep.imagine.isa;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.InputException;
import dev.lockstep.core.Resources;
import dev.lockstep.core.Source;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** An Imagine: the numbers of a description file, and the units and buses that follow from them. */
public final class Description {
  /** The text of the standard description, with the source of each number. */
  public static final String STANDARD_TEXT = Resources.text(Description.class, "imagine.machine");

  public static final Description STANDARD =
      new Description(DescriptionReader.read(Source.of("imagine.machine", STANDARD_TEXT)));

  private final Map<Setting, Integer> values;
  private final Wiring wiring;

  private Description(Map<Setting, Integer> values) {
    this.values = values;
    wiring = new Wiring(setting -> requireNonNull(values.get(setting)));
  }

  /**
   * Reads a description. What it leaves out is as in the standard one.
   *
   * @throws InputException at each line that is wrong
   */
  public static Description read(Source source) {
    Map<Setting, Integer> values = new EnumMap<>(STANDARD.values);
    values.putAll(DescriptionReader.read(source));
    return new Description(values);
  }

  public int get(Setting setting) {
    return requireNonNull(values.get(setting));
  }

  public int clusters() {
    return get(Setting.CLUSTERS);
  }

  /** Returns the instructions from an operation to the first that can read its result. */
  public int latency(Opcode opcode) {
    Setting setting = opcode.latency();
    return setting == null ? 1 : get(setting);
  }

  /** Returns the instructions from one operation of a unit to the earliest next one. */
  public int interval(Unit.Kind kind) {
    return kind == Unit.Kind.DIVIDER ? get(Setting.DIVIDER_INTERVAL) : 1;
  }

  /** Returns every unit, at the place of its {@link Unit#id}. */
  public List<Unit> units() {
    return wiring.units;
  }

  public List<Unit> units(Unit.Kind kind) {
    return wiring.units.stream().filter(unit -> unit.kind() == kind).toList();
  }

  /** Returns every register file of a cluster, at the place of its number. */
  public List<RegisterFile> files() {
    return wiring.files;
  }
}
