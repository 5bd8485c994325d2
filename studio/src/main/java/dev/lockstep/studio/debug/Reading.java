package dev.lockstep.studio.debug;

import static java.util.Objects.requireNonNull;

import dev.lockstep.core.Machine.Space;
import dev.lockstep.core.Traceable;
import dev.lockstep.core.Traceable.Cell;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A machine at one step, with the means to show its cells. */
record Reading(Traceable machine, Display display, Map<String, Space> spaces) {
  /** Stands for an address where there is no memory. */
  static final String ABSENT = "";

  Reading(Traceable machine, Display display) {
    this(
        machine,
        display,
        machine.spaces().stream().collect(Collectors.toMap(Space::name, space -> space)));
  }

  Space space(String name) {
    return requireNonNull(spaces.get(name), name);
  }

  /** Returns the bits that are shown together: a cell, or two where the format is wider. */
  int width(String space, Format format) {
    Space found = space(space);
    return (found.bits() == Integer.SIZE && found.size() > 1)
        ? Math.max(found.bits(), format.bits())
        : found.bits();
  }

  /** Flags are no numbers, and a lone word is no long word. */
  Format fitting(String space, Format format) {
    int width = width(space, format);
    return width < Byte.SIZE ? Format.binary(width) : width < format.bits() ? Format.HEX : format;
  }

  OptionalLong bits(Cell cell, int width) {
    try {
      if (width == space(cell.space()).bits()) {
        return OptionalLong.of(machine.read(cell.space(), cell.unit(), cell.address()));
      }
      long upper = machine.read(cell.space(), cell.unit(), cell.address() & -2);
      return OptionalLong.of(
          (upper << Integer.SIZE) | machine.read(cell.space(), cell.unit(), cell.address() | 1));
    } catch (IndexOutOfBoundsException _) {
      return OptionalLong.empty();
    }
  }

  /** Shows all lanes of a cell. */
  String text(Cell cell, Format wanted) {
    int lanes = width(cell.space(), wanted) / fitting(cell.space(), wanted).bits();
    return IntStream.range(0, lanes)
        .mapToObj(lane -> text(cell, wanted, lane))
        .collect(Collectors.joining(" "))
        .strip();
  }

  String text(Cell cell, Format wanted, int lane) {
    OptionalLong bits = lane(cell, wanted, lane);
    return bits.isEmpty() ? ABSENT : fitting(cell.space(), wanted).text().apply(bits.getAsLong());
  }

  /** Returns the first lane as a number, or null unless it is finite. */
  @Nullable Double number(Cell cell, Format wanted) {
    OptionalLong bits = lane(cell, wanted, 0);
    double value =
        bits.isEmpty()
            ? Double.NaN
            : fitting(cell.space(), wanted).value().applyAsDouble(bits.getAsLong());
    return Double.isFinite(value) ? value : null;
  }

  private OptionalLong lane(Cell cell, Format wanted, int lane) {
    int width = width(cell.space(), wanted);
    OptionalLong bits = bits(cell, width);
    return bits.isEmpty()
        ? bits
        : OptionalLong.of(fitting(cell.space(), wanted).lane(bits.getAsLong(), width, lane));
  }

  String name(Cell cell) {
    return display.sheet(cell.space()).cell().apply(cell.address());
  }

  String unitName(Cell cell) {
    return display.sheet(cell.space()).unit().apply(cell.unit());
  }
}
