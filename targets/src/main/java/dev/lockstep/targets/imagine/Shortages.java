package dev.lockstep.targets.imagine;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Setting;

/** The ways in which a kernel is too large for a machine. */
final class Shortages {
  private Shortages() {}

  static Diagnostic ofRegisters(Span where, RegisterFile file) {
    return Diagnostic.error(
            where,
            "register-overflow",
            file
                + " overflows: its "
                + file.size()
                + " registers are too few, even with the scratchpad's help")
        .withFix("keep fewer values at once, or describe a machine with more registers");
  }

  static Diagnostic ofScratchpad(Span where, Description machine) {
    return Diagnostic.error(
            where,
            "limit",
            "the arrays, and the values that leave the registers, need more than the scratchpad's "
                + machine.get(Setting.SCRATCHPAD)
                + " words")
        .withFix("use smaller arrays, or describe a machine with a larger scratchpad");
  }

  static Diagnostic ofMicrocode(Span where, Description machine) {
    return Diagnostic.error(
            where,
            "limit",
            "the kernel needs more than the "
                + machine.get(Setting.MICROCODE)
                + " instructions of the microcode store")
        .withFix("split it, or describe a machine with a larger store");
  }
}
