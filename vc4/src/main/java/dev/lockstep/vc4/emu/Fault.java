package dev.lockstep.vc4.emu;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Span;
import org.jspecify.annotations.Nullable;

/** A QPU did something that stops the machine. {@link Emulator} adds which one, and the line. */
final class Fault extends RuntimeException {
  private final String rule;
  private final String deed;
  private final @Nullable String fix;

  /** The deed continues a sentence that begins with the QPU's name. */
  Fault(String rule, String deed, @Nullable String fix) {
    super(deed, null, false, false);
    this.rule = rule;
    this.deed = deed;
    this.fix = fix;
  }

  static Fault unsupported(String deed) {
    return new Fault("unsupported", deed, null);
  }

  static Fault outside(String access, int address, Memory memory) {
    return new Fault(
        "memory",
        access + " at " + Memory.show(address) + ", outside loaded memory",
        "correct the address, or load memory there; loaded are " + memory.describe());
  }

  Diagnostic at(Span span, Qpu qpu) {
    return Diagnostic.error(span, rule, qpu + " " + deed).withFix(fix);
  }
}
