package dev.lockstep.mncore2.asm;

import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import java.util.List;

/** Encodes the inputs, destinations and masks of PE expressions. */
final class OperandEncoder {
  private static final List<String> PORT_RULES =
      List.of(
          "a step reads GRF0 at one width and one set of addresses",
          "a step reads GRF1 at one width and one set of addresses",
          "",
          "a step reads and writes LM0 at one width and one set of addresses",
          "a step reads and writes LM1 at one width and one set of addresses");

  private final WordBuilder word;

  OperandEncoder(WordBuilder word) {
    this.word = word;
  }

  /**
   * Encodes what an input reads, and returns its source for the caller's selector.
   *
   * @param modifiers those that this port takes, out of {@code -}, {@code e} and {@code r}
   */
  Input read(Operand operand, String modifiers, boolean aluFirst) {
    for (char modifier : new char[] {operand.negated() ? '-' : 0, operand.suffix()}) {
      if (modifier != 0 && modifiers.indexOf(modifier) < 0) {
        throw operand.error("operand", "`" + modifier + "` is not allowed on this input");
      }
    }
    if (operand.mask() != null) {
      throw operand.error("operand", "an input takes no mask; is an input missing before it?");
    }
    if (operand.place() instanceof Operand.Wire(Input input)) {
      if (input.isAluOnly() && !aluFirst) {
        throw operand.error(
            "operand", "only the ALU's first input can read `" + operand.text() + "`");
      }
      return input;
    }
    if (operand.place() instanceof Operand.Cells(Step.Access access)
        && Memory.DATA.contains(access.memory())) {
      port(access, false, operand.span());
      return Input.of(access.memory());
    }
    throw operand.error("operand", "`" + operand.text() + "` cannot be an input here");
  }

  /** Encodes where a unit's result goes: the operands after {@code inputs}, and the zero-flush. */
  void deliver(Unit unit, Expression expression, int inputs) {
    List<Operand> destinations = expression.destinations(inputs);
    Step.Mask flush = expression.flush();
    if (flush != null) {
      word.claim(Resource.FLUSH, expression.span());
      word.set(PeFields.FLUSH, true);
      word.set(PeFields.FLUSH_UNIT, unit.ordinal());
      useMask(flush, expression.span());
    }
    for (Operand operand : destinations) {
      if (operand.place() instanceof Operand.Cells(Step.Access access)
          && !operand.negated()
          && operand.suffix() == 0) {
        write(unit, operand, access);
        continue;
      }
      operand.plain(Operand.Nowhere.class, "a destination in the PE");
      if (destinations.size() > 1) {
        throw operand.error("operand", "`$nowrite` must be the only destination");
      }
    }
  }

  private void write(Unit unit, Operand operand, Step.Access access) {
    Memory memory = access.memory();
    word.claim(Resource.writePort(memory), operand.span());
    if (memory == Memory.MASK_REGISTER) {
      if (unit != Unit.ALU && unit != Unit.MAU) {
        throw operand.error("operand", "only the ALU and the MAU give flags");
      }
      word.set(PeFields.FLAGS_ENTRY, access.addresses()[0]);
      word.set(PeFields.FLAGS_FROM_MAU, unit == Unit.MAU);
    } else {
      word.set(PeFields.writer(memory.host()).enabled(), true);
      word.set(PeFields.writer(memory.host()).unit(), unit.ordinal());
      port(access, true, operand.span());
    }
    Operand.WriteMask mask = operand.mask();
    if (mask != null) {
      checkMaskWidth(operand, access, mask);
      useMask(mask.mask(), operand.span());
      word.set(
          PeFields.MASK_TARGETS, word.get(PeFields.MASK_TARGETS) | PeFields.maskTarget(memory));
    }
  }

  /** A mask of another width than its operand must be marked, so that it is no accident. */
  private static void checkMaskWidth(Operand operand, Step.Access access, Operand.WriteMask mask) {
    boolean wideOperand = access.words() == Chip.BUS_WORDS;
    char wanted = wideOperand == mask.mask().doubleWidth() ? 0 : wideOperand ? 'p' : 't';
    boolean hasOneWidth = access.memory() == Memory.T || access.memory() == Memory.MASK_REGISTER;
    if (mask.mismatch() == wanted || hasOneWidth) {
      return;
    }
    String fix =
        wanted == 0
            ? "remove the `" + mask.mismatch() + "`"
            : (wideOperand ? "put `ll` on the mask" : "take `ll` off the mask")
                + ", or end it with `"
                + wanted
                + "` if the difference is meant";
    String message =
        wanted == 0
            ? "the mask is marked as of another width, but is not"
            : "the mask and its operand differ in width";
    throw new InputException(Diagnostic.error(operand.span(), "mask", message).withFix(fix));
  }

  private void useMask(Step.Mask mask, Span user) {
    word.agree(PeFields.MASK_ENTRY, mask.entry(), user, "a step has one mask");
    word.agree(
        PeFields.MASK_DOUBLE_WIDTH, mask.doubleWidth() ? 1 : 0, user, "a step has one mask width");
  }

  private void port(Step.Access access, boolean write, Span user) {
    Memory memory = access.memory().host();
    if (memory == Memory.T) {
      return;
    }
    String rule = PORT_RULES.get(memory.ordinal());
    PeFields.Port port = PeFields.port(memory, write);
    word.agree(port.width(), Integer.numberOfTrailingZeros(access.words()), user, rule);
    for (int cycle = 0; cycle < Chip.CYCLES; cycle++) {
      word.agree(port.addresses().get(cycle), access.addresses()[cycle], user, rule);
    }
    if (memory.isLocal()) {
      int lastPe =
          access.memory() == memory
              ? Math.max(0, access.adjustedPes() - 1)
              : PeFields.BASE_REGISTER;
      word.agree(
          PeFields.adjustment(memory).enabled(), Math.min(1, access.adjustedPes()), user, rule);
      word.agree(PeFields.adjustment(memory).lastPe(), lastPe, user, rule);
    }
    if (memory == Memory.LM0) {
      word.agree(PeFields.LM0_INDIRECT, access.indirect() ? 1 : 0, user, rule);
    }
  }
}
