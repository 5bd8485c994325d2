package dev.lockstep.mncore2.check;

import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import org.jspecify.annotations.Nullable;

/**
 * A read that is {@code missing} cycles too early.
 *
 * @param address where it meets the write, or -1 if any address would
 * @param cycles the cycles of the read that are too early, one bit each
 */
record Hazard(Touch write, Touch read, HazardRule rule, int missing, int address, int cycles) {
  /** Returns the hazard of a read that comes some steps after a write, if it has one. */
  static @Nullable Hazard between(Touch write, Touch read, int steps) {
    if (write.memory() != read.memory() || (write.l1bs() & read.l1bs()) == 0) {
      return null;
    }
    HazardRule rule = HazardRule.between(write.route(), read.route());
    if (rule == null) {
      return null;
    }
    int shortfall = rule.cycles() - steps * Chip.CYCLES;
    if (!rule.sameAddress()) {
      return shortfall > 0 ? new Hazard(write, read, rule, shortfall, -1, -1) : null;
    }
    int worst = 0;
    int address = 0;
    int cycles = 0;
    for (int from = 0; from < Chip.CYCLES; from++) {
      for (int to = 0; to < Chip.CYCLES; to++) {
        int missing = shortfall - (rule.byCycle() ? to - from : 0);
        if (missing > 0 && write.overlaps(from, read, to)) {
          address = missing > worst ? Math.max(write.starts()[from], read.starts()[to]) : address;
          worst = Math.max(worst, missing);
          cycles |= 1 << to;
        }
      }
    }
    return worst == 0 ? null : new Hazard(write, read, rule, worst, address, cycles);
  }

  int nops() {
    return Math.ceilDiv(missing, Chip.CYCLES);
  }

  String resource() {
    Memory memory = write.memory();
    return memory + ((address >= 0 && memory != Memory.T) ? " address " + address : "");
  }
}
