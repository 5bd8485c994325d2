package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import java.util.Locale;

/** The two forms of PE words. */
public enum InstructionMode {
  /** {@code j} words, with an address for each cycle. */
  FLAT,
  /** {@code i} words, with a first address and a stride. */
  AUTO_STRIDE;

  /** Returns its name on a command line. */
  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * Checks that this mode can hold every word of a program.
   *
   * @throws InputException at the lines that it cannot
   */
  public void check(Program program) {
    Diagnostics diagnostics = new Diagnostics();
    for (int i = 0;
        this == AUTO_STRIDE && i < program.entries().size() && !diagnostics.isFull();
        i++) {
      Program.Entry entry = program.entries().get(i);
      if (entry.statement() instanceof PeWord word && !AutoStride.holds(word)) {
        diagnostics.add(
            Diagnostic.error(
                    entry.span(),
                    "instruction-mode",
                    "an auto-stride word cannot hold these addresses")
                .withFix("assemble with `--instruction-mode flat`"));
      }
    }
    diagnostics.throwIfAny();
  }

  /** Returns the line of a statement that has passed {@link #check}. */
  public String asmLine(Statement statement) {
    return (this == AUTO_STRIDE && statement instanceof PeWord word)
        ? "i " + BitField.toBinary(AutoStride.encode(word), AutoStride.BITS)
        : statement.asmLine();
  }
}
