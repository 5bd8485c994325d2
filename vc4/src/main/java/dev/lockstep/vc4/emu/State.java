package dev.lockstep.vc4.emu;

import static dev.lockstep.vc4.isa.Chip.FILE_REGISTERS;
import static dev.lockstep.vc4.isa.Chip.LANES;
import static dev.lockstep.vc4.isa.Chip.QPUS;

import dev.lockstep.core.Machine;
import dev.lockstep.vc4.isa.Chip;

/** The parts of the machine that can be read. In a vector's, an address is 16 x number + lane. */
public enum State {
  A(QPUS, FILE_REGISTERS * LANES, Integer.SIZE),
  B(QPUS, FILE_REGISTERS * LANES, Integer.SIZE),
  /** The accumulators r0 to r5. */
  R(QPUS, 6 * LANES, Integer.SIZE),
  /** Z, N and C. */
  FLAGS(QPUS, 3 * LANES, 1),
  /** The queues of lookups: a ring of eight vectors for each TMU. Free places read as zero. */
  TMU(QPUS, 2 * Tmu.DEPTH * LANES, Integer.SIZE),
  VPM(1, Vpm.ROWS * LANES, Integer.SIZE),
  SEMAPHORES(1, Chip.SEMAPHORES, 4),
  /** By the word. */
  MEMORY(1, Memory.SIZE / Integer.BYTES, Integer.SIZE);

  private final int units;
  private final int size;
  private final int bits;

  State(int units, int size, int bits) {
    this.units = units;
    this.size = size;
    this.bits = bits;
  }

  public Machine.Space space() {
    return new Machine.Space(name(), units, size, bits);
  }
}
