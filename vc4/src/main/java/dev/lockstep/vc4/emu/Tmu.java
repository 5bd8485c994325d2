package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.LANES;

/** One QPU's queue of lookups in one TMU. Memory is read when the request is made. */
final class Tmu {
  static final int DEPTH = 8;

  private final int unit;
  private final int[] queue = new int[DEPTH * LANES];
  private int requested;
  private int loaded;

  Tmu(int unit) {
    this.unit = unit;
  }

  int outstanding() {
    return requested - loaded;
  }

  void clear() {
    loaded = requested;
  }

  /** The lanes outside the mask are undefined on hardware. Here they read nothing and give zero. */
  void request(Qpu qpu, int addresses, int mask) {
    Memory memory = qpu.shared.memory;
    int entry = place(requested);
    try {
      if (mask == When.ALL_LANES) {
        memory.gather(qpu.lanes, addresses, queue, entry, LANES);
      } else {
        for (int lane = 0; lane < LANES; lane++) {
          boolean reads = ((mask >>> lane) & 1) != 0;
          queue[entry + lane] = reads ? memory.word(qpu.lanes[addresses + lane]) : 0;
        }
      }
    } catch (Memory.Unmapped e) {
      int lane = 0;
      while (qpu.lanes[addresses + lane] != e.address) {
        lane++;
      }
      throw Fault.outside("reads lane " + lane + " through TMU" + unit, e.address, memory);
    }
    requested++;
    if (qpu.shared.observer != null) {
      qpu.shared.observer.lookUp(qpu.number, unit, qpu.lanes, addresses);
    }
  }

  void load(Qpu qpu) {
    System.arraycopy(queue, place(loaded++), qpu.lanes, Slot.R4, LANES);
    qpu.report(Observer.Access.TMU_RESULT, unit);
  }

  private static int place(int count) {
    return (count & (DEPTH - 1)) * LANES;
  }
}
