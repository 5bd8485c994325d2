package dev.lockstep.imagine.asm;

import dev.lockstep.imagine.isa.Place;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Unit;

/** How a listing writes places. */
public final class Spellings {
  private Spellings() {}

  /** Writes a place as the source of a transfer, or as its destination. */
  public static String of(Place place, boolean isSource) {
    if (place instanceof Place.Register(RegisterFile file, int index)) {
      return "RF:" + file.number() + (isSource ? ":OUT" : ":IN") + ":0:REG:" + index;
    }
    if (place instanceof Place.Input(Unit unit, RegisterFile file)) {
      return unit.kind() == Unit.Kind.STREAM
          ? "OUT:" + unit.index()
          : unit.label() + ":IN:" + file.port();
    }
    Place.Output output = (Place.Output) place;
    Unit unit = output.unit();
    return unit.kind() == Unit.Kind.STREAM
        ? "IN:" + unit.index()
        : unit.label() + ":OUT:" + output.port();
  }

  public static String bus(int number) {
    return "B:" + number;
  }
}
