package dev.lockstep.mncore2.emu;

import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Program;

/** Is told of writes to the cells that it watches, in the order that they happen. */
public interface WriteObserver {
  /** Tells whether writes to an address, in any unit, are of interest. */
  boolean watches(Memory memory, int address);

  /** Reports a write. The unit is the PE, L1B, L2B or group, numbered over the whole chip. */
  void wrote(Memory memory, int unit, int address, Program.Entry by);
}
