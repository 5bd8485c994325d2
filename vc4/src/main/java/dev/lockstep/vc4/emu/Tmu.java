package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.LANES;

import java.util.Arrays;

/** One QPU's queue of lookups in one TMU. Memory is read when the request is made. */
final class Tmu {
  static final int DEPTH = 8;

  private final int unit;
  private final int[][] queue = new int[DEPTH][LANES];
  private int requested;
  private int loaded;

  Tmu(int unit) {
    this.unit = unit;
  }

  int outstanding() {
    return requested - loaded;
  }

  void copyFrom(Tmu other) {
    Arrays.setAll(queue, place -> other.queue[place].clone());
    requested = other.requested;
    loaded = other.loaded;
  }

  /** Returns the address in {@link State#TMU} of a lane of the oldest lookup. */
  int oldest(int lane) {
    return address(loaded, lane);
  }

  private int address(int lookup, int lane) {
    return (unit * DEPTH + (lookup & (DEPTH - 1))) * LANES + lane;
  }

  int read(int place, int lane) {
    return ((place - loaded) & (DEPTH - 1)) < outstanding() ? queue[place][lane] : 0;
  }

  void clear() {
    loaded = requested;
  }

  /** The lanes outside the mask are undefined on hardware. Here they read nothing and give zero. */
  void request(Qpu qpu, int[] addresses, int mask) {
    Memory memory = qpu.shared.memory;
    int[] entry = queue[requested & (DEPTH - 1)];
    try {
      if (mask == When.ALL_LANES) {
        memory.gather(addresses, entry);
      } else {
        for (int lane = 0; lane < LANES; lane++) {
          boolean reads = ((mask >>> lane) & 1) != 0;
          entry[lane] = reads ? memory.word(addresses[lane]) : 0;
        }
      }
    } catch (Memory.Unmapped e) {
      int lane = 0;
      while (addresses[lane] != e.address) {
        lane++;
      }
      throw Fault.outside("reads lane " + lane + " through TMU" + unit, e.address, memory);
    }
    if (qpu.shared.lineage != null) {
      qpu.shared.lineage.lookedUp(unit, address(requested, 0), addresses);
    }
    requested++;
    if (qpu.shared.observer != null) {
      qpu.shared.observer.lookUp(qpu.number, unit, addresses);
    }
  }

  void load(Qpu qpu) {
    int oldest = loaded++ & (DEPTH - 1);
    int[] spare = qpu.vectors[Slot.R4];
    qpu.vectors[Slot.R4] = queue[oldest];
    queue[oldest] = spare;
    qpu.report(Observer.Access.TMU_RESULT, unit);
  }
}
