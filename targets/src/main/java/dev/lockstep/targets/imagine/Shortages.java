package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.imagine.isa.Description;
import dev.lockstep.imagine.isa.RegisterFile;
import dev.lockstep.imagine.isa.Setting;
import dev.lockstep.imagine.isa.Unit;
import java.util.stream.Stream;

/** The ways in which a kernel is too large for a machine. */
final class Shortages {
  /** Later passes seldom make a kernel smaller by more than this. */
  private static final int MOST_SHRINKAGE = 2;

  private Shortages() {}

  /** Refuses early a kernel with far more operations than its units can do in the whole store. */
  static void requireHope(Kernel kernel, long operations, Description machine) {
    long units =
        Stream.of(Unit.Kind.ADDER, Unit.Kind.MULTIPLIER, Unit.Kind.DIVIDER)
            .mapToInt(kind -> machine.units(kind).size())
            .sum();
    if (operations / MOST_SHRINKAGE > units * machine.get(Setting.MICROCODE)) {
      throw new InputException(ofMicrocode(kernel.signature().span(), machine));
    }
  }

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
