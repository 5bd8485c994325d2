package dev.lockstep.studio.mncore2;

import dev.lockstep.core.Scalar;
import dev.lockstep.mncore2.emu.State;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Level;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.tensor.ElementType;
import dev.lockstep.studio.debug.Display;
import dev.lockstep.studio.debug.Format;
import dev.lockstep.studio.debug.Sheet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Names MN-Core 2's cells as its assembly does, and reads its own kinds of float. */
final class MnCore2Display {
  private static final int STRIDE = 128;
  private static final int COLUMNS = 8;
  private static final List<String> BUSES = List.of("$mauf", "$aluf", "$lbf", "$mreadf", "$lbi");

  private static final List<Format> FORMATS =
      Stream.of(
              Stream.of(Format.AUTO),
              Stream.of(
                      ElementType.FLOAT,
                      ElementType.DOUBLE,
                      ElementType.HALF,
                      ElementType.E4M3,
                      ElementType.E5M2)
                  .map(MnCore2Display::floats),
              Stream.of(
                  Format.HEX,
                  Format.binary(Integer.SIZE),
                  new Format(
                      "text", Byte.SIZE, null, ElementType.STRING::show, code -> (double) code)),
              Format.integers(Long.SIZE))
          .flatMap(formats -> formats)
          .toList();

  static final Display DISPLAY =
      new Display(
          "MN-Core 2",
          STRIDE,
          Stream.of(State.values()).map(MnCore2Display::sheet).toList(),
          FORMATS,
          _ -> Optional.empty());

  private MnCore2Display() {}

  private static String name(ElementType type) {
    return type == ElementType.STRING
        ? "text"
        : type.bits() == Byte.SIZE ? type.name().toLowerCase(Locale.ROOT) : "float" + type.bits();
  }

  private static Format floats(ElementType type) {
    Scalar scalar = type.bits() == Byte.SIZE ? null : Scalar.valueOf("FLOAT" + type.bits());
    return Format.floats(
        name(type),
        scalar,
        type.bits(),
        lane -> Double.longBitsToDouble(type.decode(lane << -type.bits(), 0)));
  }

  static Format format(ElementType type) {
    return switch (type.kind()) {
      case SIGNED, UNSIGNED -> DISPLAY.format(type.scalar(), Format.HEX);
      case FLOAT, TEXT ->
          FORMATS.stream()
              .filter(format -> format.name().equals(name(type)))
              .findFirst()
              .orElseThrow();
    };
  }

  private static Sheet sheet(State state) {
    int bus = Chip.CYCLES * Chip.BUS_WORDS;
    return switch (state) {
      case T ->
          grouped(
              state,
              "T register",
              Chip.BUS_WORDS,
              "word",
              address -> "$t cycle " + address / Chip.BUS_WORDS);
      case MASK ->
          grouped(state, "Masks", Chip.CYCLES, "cycle", address -> "$omr" + address / Chip.CYCLES);
      case FORWARD ->
          grouped(
              state,
              "Forwarding",
              Chip.BUS_WORDS,
              "word",
              address -> BUSES.get(address / bus) + " cycle " + address % bus / Chip.BUS_WORDS);
      case MATRIX ->
          grouped(
              state,
              "Matrix register",
              2,
              "word",
              address ->
                  (address < 2 * Chip.MATRIX_ROWS ? "$x" : "$y")
                      + " row "
                      + address / 2 % Chip.MATRIX_ROWS);
      case LM0_BASE, LM1_BASE ->
          new Sheet(
              state.name(),
              state.name(),
              1,
              1,
              _ -> "base",
              _ -> state.name(),
              unit -> unit(state, unit));
      default -> {
        Memory memory = Memory.valueOf(state.name());
        String prefix = (state.level() == Level.PE ? "$" : "$l") + memory.letters();
        yield new Sheet(
            state.name(),
            state + " ($" + memory.letters() + ")",
            state.level() == Level.PE ? COLUMNS : COLUMNS / 2,
            1,
            address -> prefix + address,
            address -> prefix + address,
            unit -> unit(state, unit));
      }
    };
  }

  private static Sheet grouped(
      State state, String title, int columns, String column, IntFunction<String> row) {
    return new Sheet(
        state.name(),
        title,
        columns,
        1,
        row,
        address -> row.apply(address) + " " + column + " " + address % columns,
        unit -> unit(state, unit));
  }

  private static String unit(State state, int unit) {
    return (state.level() == Level.GROUP ? "group" : state.level())
        + " "
        + state.level().describe(unit);
  }
}
