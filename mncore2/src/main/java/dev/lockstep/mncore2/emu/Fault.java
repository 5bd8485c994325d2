package dev.lockstep.mncore2.emu;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.mncore2.isa.Program;

/** The program did something that stops the machine. {@link Emulator} adds the line. */
final class Fault extends RuntimeException {
  private final String rule;
  private final String reason;

  Fault(String rule, String reason) {
    super(reason, null, false, false);
    this.rule = rule;
    this.reason = reason;
  }

  InputException at(Program.Entry entry) {
    return new InputException(Diagnostic.error(entry.span(), rule, reason));
  }
}
