package dev.lockstep.imagine.isa;

import dev.lockstep.imagine.isa.Unit.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * Numbers the units, files and buses of a machine. With the standard counts, each one that the real
 * listing shows gets its number there. The others take the numbers that are left.
 */
final class Wiring {
  /** The buses that feed the scratchpad and the communication unit start here. */
  private static final int KNOWN_READ_BUSES = 5;

  private static final int KNOWN_READ_COUNT = 4;
  private static final int STREAM_BUSES = 22;
  private static final int KNOWN_STREAMS = 4;
  private static final int SCRATCHPAD_BUS = 26;
  private static final int COMMUNICATION_BUS = 27;

  final List<Unit> units;
  final List<RegisterFile> files;

  private final ToIntFunction<Setting> settings;
  private final List<Unit> madeUnits = new ArrayList<>();
  private final List<RegisterFile> madeFiles = new ArrayList<>();
  private final BitSet taken = new BitSet();

  Wiring(ToIntFunction<Setting> settings) {
    this.settings = settings;
    taken.set(KNOWN_READ_BUSES, KNOWN_READ_BUSES + KNOWN_READ_COUNT);
    taken.set(STREAM_BUSES, COMMUNICATION_BUS + 1);
    int adders = settings.applyAsInt(Setting.ADDERS);

    RegisterFile test = file("LOOPRF_0", Setting.CONDITION_REGISTERS, freeBus(), 0);
    RegisterFile data = file("UNITRF_0_0", Setting.SCRATCHPAD_REGISTERS, KNOWN_READ_BUSES + 1, 1);
    RegisterFile sent =
        file("UNITRF_0_1", Setting.COMMUNICATION_REGISTERS, KNOWN_READ_BUSES + 3, 0);
    List<RegisterFile> left = row("UNITRF_0_", 2, adders, Setting.ADDER_REGISTERS, 0);
    RegisterFile sender = file("UNITRF_1_0", Setting.COMMUNICATION_REGISTERS, freeBus(), 1);
    List<RegisterFile> right = row("UNITRF_1_", 1, adders, Setting.ADDER_REGISTERS, 1);
    List<List<RegisterFile>> factors =
        pairs("MULRF_", Setting.MULTIPLIERS, Setting.MULTIPLIER_REGISTERS);
    List<List<RegisterFile>> divided = pairs("DIVRF_", Setting.DIVIDERS, Setting.DIVIDER_REGISTERS);
    RegisterFile from = file("SPIDXRF_0", Setting.SCRATCHPAD_REGISTERS, KNOWN_READ_BUSES, 0);
    RegisterFile to = file("SPIDXRF_1", Setting.SCRATCHPAD_REGISTERS, KNOWN_READ_BUSES + 2, 2);
    List<RegisterFile> conditions = row("CCRF_", 0, adders, Setting.CONDITION_REGISTERS, 2);
    List<RegisterFile> leaving =
        row("OUTRF_", 0, settings.applyAsInt(Setting.STREAMS), Setting.STREAM_REGISTERS, 0);

    for (int i = 0; i < adders; i++) {
      List<RegisterFile> inputs = List.of(left.get(i), right.get(i), conditions.get(i));
      unit(Kind.ADDER, i, nextLabel(), "ADDER_", inputs, freeBus());
    }
    for (int i = 0; i < factors.size(); i++) {
      unit(Kind.MULTIPLIER, i, nextLabel(), "MULTIPLIER_", factors.get(i), freeBus(), freeBus());
    }
    for (int i = 0; i < divided.size(); i++) {
      unit(Kind.DIVIDER, i, nextLabel(), "DIVIDER_", divided.get(i), freeBus(), freeBus());
    }
    String scratchpad = nextLabel();
    unit(Kind.SCRATCHPAD_READ, 0, scratchpad, "SP_SCHED_READ_", List.of(from), SCRATCHPAD_BUS);
    String communication = nextLabel();
    unit(Kind.SCRATCHPAD_WRITE, 0, scratchpad, "SP_SCHED_WRITE_", List.of(to, data));
    unit(
        Kind.COMMUNICATION,
        0,
        communication,
        "COMM_SCHED_",
        List.of(sent, sender),
        COMMUNICATION_BUS);
    for (int i = 0; i < leaving.size(); i++) {
      int bus = i < KNOWN_STREAMS ? STREAM_BUSES + i : freeBus();
      unit(Kind.STREAM, i, "IO" + i, "INOUT_", List.of(leaving.get(i)), bus);
    }
    unit(Kind.CONTROLLER, 0, "MC", "MC_", List.of(test), freeBus());
    units = List.copyOf(madeUnits);
    files = List.copyOf(madeFiles);
  }

  private int freeBus() {
    int bus = taken.nextClearBit(0);
    taken.set(bus);
    return bus;
  }

  private String nextLabel() {
    return "U" + madeUnits.size();
  }

  private RegisterFile file(String name, Setting size, int bus, int port) {
    madeFiles.add(
        new RegisterFile(
            madeFiles.size(),
            name,
            settings.applyAsInt(size),
            bus,
            port,
            size == Setting.CONDITION_REGISTERS));
    return madeFiles.getLast();
  }

  private List<RegisterFile> row(String prefix, int first, int count, Setting size, int port) {
    List<RegisterFile> row = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      row.add(file(prefix + (first + i), size, freeBus(), port));
    }
    return row;
  }

  private List<List<RegisterFile>> pairs(String prefix, Setting count, Setting size) {
    List<List<RegisterFile>> pairs = new ArrayList<>();
    for (int i = 0; i < settings.applyAsInt(count); i++) {
      pairs.add(
          List.of(
              file(prefix + i + "_0", size, freeBus(), 0),
              file(prefix + i + "_1", size, freeBus(), 1)));
    }
    return pairs;
  }

  private void unit(
      Kind kind,
      int index,
      String label,
      String prefix,
      List<RegisterFile> inputs,
      Integer... buses) {
    madeUnits.add(
        new Unit(madeUnits.size(), kind, index, label, prefix + index, inputs, List.of(buses)));
  }
}
