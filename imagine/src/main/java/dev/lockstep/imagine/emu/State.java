package dev.lockstep.imagine.emu;

import dev.lockstep.core.Traceable;
import dev.lockstep.imagine.emu.Location.Kind;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Setting;
import dev.lockstep.imagine.isa.Unit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Names every part of the state: the register files as comments do, {@code SP}, {@code UCRF}, the
 * streams {@code INOUT_k}, and each unit's results in flight, such as {@code ADDER_0_OUT}.
 */
public final class State {
  static final String SCRATCHPAD = "SP";
  static final String CONTROLLER = "UCRF";

  private final Map<String, Location> all = new LinkedHashMap<>();
  private final Description machine;
  private final Rows rows;

  State(Description machine, Rows rows) {
    this.machine = machine;
    this.rows = rows;
    for (RegisterFile file : machine.files()) {
      all.put(file.name(), new Location(Kind.REGISTER, file.number(), 0, file.size(), false));
    }
    all.put(
        SCRATCHPAD, new Location(Kind.SCRATCHPAD, 0, 0, machine.get(Setting.SCRATCHPAD), false));
    all.put(
        CONTROLLER,
        new Location(Kind.CONTROLLER, 0, 0, machine.get(Setting.CONTROLLER_REGISTERS), false));
    machine
        .units(Unit.Kind.STREAM)
        .forEach(port -> all.put(port.name(), Location.stream(port.index(), false)));
    for (Unit unit : machine.units()) {
      if (!unit.buses().isEmpty()) {
        all.put(
            unit.name() + "_OUT",
            new Location(
                Kind.IN_FLIGHT, unit.id(), 0, unit.buses().size() * (rows.ringMask + 1), false));
      }
    }
  }

  public Map<String, Location> all() {
    return Collections.unmodifiableMap(all);
  }

  /** Returns where a word of the clusters' state lies. */
  int row(Location location, int offset) {
    int first =
        switch (location.kind()) {
          case REGISTER -> rows.register(machine.files().get(location.owner()), 0);
          case SCRATCHPAD -> rows.scratchpad;
          case IN_FLIGHT -> rows.ring(machine.units().get(location.owner()), 0);
          case STREAM, CONTROLLER ->
              throw new IllegalArgumentException(location + " is in no cluster");
        };
    return first + (location.index() + offset) * rows.clusters;
  }

  /** Names a word of the clusters' state. */
  Traceable.Cell cell(int word) {
    for (Map.Entry<String, Location> space : all.entrySet()) {
      Location location = space.getValue();
      if (location.kind() != Kind.STREAM && location.kind() != Kind.CONTROLLER) {
        int offset = word - row(location, 0);
        if (offset >= 0 && offset < location.size() * rows.clusters) {
          return new Traceable.Cell(space.getKey(), offset % rows.clusters, offset / rows.clusters);
        }
      }
    }
    throw new IndexOutOfBoundsException(word);
  }
}
