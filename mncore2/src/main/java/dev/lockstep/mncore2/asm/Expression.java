package dev.lockstep.mncore2.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.L1bSet;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the parts of a PE line that semicolons separate, as written.
 *
 * @param argument the number that follows the mnemonic, such as a MAB, a shift, an immediate or a
 *     tag; {@link #NONE} if there is none
 * @param set the L1Bs named after {@code @}
 * @param flush the mask on the mnemonic
 */
record Expression(
    Span span,
    String mnemonic,
    Opcode opcode,
    long argument,
    @Nullable L1bSet set,
    Step.@Nullable Mask flush,
    List<Operand> operands) {
  static final long NONE = Long.MIN_VALUE;

  InputException error(String rule, String message) {
    return new InputException(Diagnostic.error(span, rule, message));
  }

  /** Checks the operands of an expression that has no destination in the PE. */
  void requireOperands(int count) {
    if (operands.size() != count) {
      throw error(
          "operand-count",
          "`" + mnemonic + "` takes " + count + " operands, not " + operands.size());
    }
    if (flush != null) {
      throw error("mask", "`" + mnemonic + "` gives the PEs no result that a mask could zero");
    }
  }

  /** Returns the operands after the inputs, of which there must be one at least. */
  List<Operand> destinations(int inputs) {
    if (operands.size() <= inputs) {
      String wanted = inputs + (inputs == 1 ? " input" : " inputs") + " and a destination";
      throw new InputException(
          Diagnostic.error(span, "operand-count", "`" + mnemonic + "` takes " + wanted)
              .withFix(operands.size() == inputs ? "to only forward it, add `$nowrite`" : null));
    }
    return operands.subList(inputs, operands.size());
  }
}
