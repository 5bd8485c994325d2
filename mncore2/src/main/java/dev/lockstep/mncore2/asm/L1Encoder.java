package dev.lockstep.mncore2.asm;

import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.L1Mode;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Reduction;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import org.jspecify.annotations.Nullable;

/** Encodes the transfers between L1BM and the PEs. */
final class L1Encoder {
  /** The last address in a block of 64 from which a double-width broadcast stays inside it. */
  private static final int LAST_WIDE_BROADCAST = 56;

  private final WordBuilder word;
  private final OperandEncoder operands;
  private @Nullable Layout sent;
  private @Nullable Layout turnedAround;

  /** How a transfer arranges its data, which a turnaround read takes from the one before it. */
  record Layout(Span span, L1Mode mode, boolean doubleWidth, int rotation) {}

  L1Encoder(WordBuilder word, OperandEncoder operands) {
    this.word = word;
    this.operands = operands;
  }

  /** Returns the layout of what the step sends towards L1BM, if it does. */
  @Nullable Layout sent() {
    return sent;
  }

  /** Returns the layout that the step's turnaround read asks for, if it has one. */
  @Nullable Layout turnedAround() {
    return turnedAround;
  }

  void encode(Expression expression, Opcode.L1 opcode) {
    boolean namesMab =
        opcode.mode() != L1Mode.DISTRIBUTE && expression.argument() != Expression.NONE;
    boolean startsAtL1 =
        !expression.operands().isEmpty()
            && expression.operands().getFirst().place() instanceof Operand.L1Words;
    if (opcode.reduction() != null
        || namesMab
        || (opcode.mode() == L1Mode.DISTRIBUTE && !startsAtL1)) {
      send(expression, opcode);
    } else {
      receive(expression, opcode.mode());
    }
    Span receiver = word.user(Resource.TO_PES);
    if (sent != null && receiver != null && turnedAround == null) {
      throw WordBuilder.conflict(
          sent.span(), receiver, "while the PEs send, they can receive from `$lbi` only");
    }
  }

  private void receive(Expression expression, L1Mode mode) {
    word.claim(Resource.TO_PES, expression.span());
    operands.deliver(Unit.L1BM, expression, 1);
    Operand operand = expression.operands().getFirst();
    Operand.L1Words source = operand.plain(Operand.L1Words.class, "an L1BM operand such as `$lb0`");
    for (Operand destination : expression.destinations(1)) {
      if (source.doubleWidth()
          && destination.place() instanceof Operand.Cells(Step.Access access)
          && access.words() < Chip.BUS_WORDS) {
        throw destination.error(
            "operand", "a double-width transfer needs a double-width destination");
      }
    }
    Layout layout = layout(expression, mode, operand, source);
    if (source.isTurnaround()) {
      turnedAround = layout;
      word.set(PeFields.L1_SEND, true);
    } else {
      encodeLayout(layout, operand, source);
    }
  }

  private void send(Expression expression, Opcode.L1 opcode) {
    word.claim(Resource.FROM_PES, expression.span());
    expression.requireOperands(2);
    Operand source = expression.operands().getFirst();
    Operand operand = expression.operands().get(1);
    Operand.L1Words target = operand.plain(Operand.L1Words.class, "an L1BM operand such as `$lb0`");
    Reduction reduction = opcode.reduction();
    boolean singles =
        reduction != null && reduction.op().isFloat() && reduction.precision() == Precision.SINGLE;
    word.set(PeFields.L1_SEND, true);
    word.set(PeFields.L1_SOURCE, operands.read(source, singles ? "e" : "", false).ordinal());
    sent = layout(expression, opcode.mode(), operand, target);
    encodeLayout(sent, operand, target);
    int code = opcode.mode() == L1Mode.DISTRIBUTE ? 0 : (int) expression.argument();
    if (reduction != null) {
      if (target.doubleWidth() && !singles && reduction.op() != Reduction.Op.BIT_OR) {
        throw operand.error("operand", "only singles and `bor` are reduced at double width");
      }
      boolean halves = reduction.precision() == Precision.HALF;
      word.set(PeFields.L1_REDUCE, true);
      word.set(PeFields.L1_SINGLE, reduction.precision() != Precision.DOUBLE);
      word.set(PeFields.L1_WIDEN, halves || source.suffix() != 0);
      word.set(PeFields.L1_NARROW, opcode.narrow() || (halves && reduction.op().isFloat()));
      code = reduction.op().code();
    }
    // The vendor's assembler writes both fields, whichever of the two is meant.
    word.set(PeFields.L1_MAB, code);
    word.set(PeFields.L1_REDUCTION, code);
  }

  private static Layout layout(
      Expression expression, L1Mode mode, Operand operand, Operand.L1Words words) {
    boolean distributes = mode == L1Mode.DISTRIBUTE;
    if (distributes && words.doubleWidth()) {
      throw operand.error("operand", "`l1bmd` has no double-width form");
    }
    int rotation =
        (distributes && expression.argument() != Expression.NONE)
            ? Math.floorMod(-expression.argument(), Chip.MABS_PER_L1B)
            : 0;
    return new Layout(expression.span(), mode, words.doubleWidth(), rotation);
  }

  private void encodeLayout(Layout layout, Operand operand, Operand.L1Words words) {
    int address = 0;
    if (!words.isTurnaround()) {
      word.claim(Resource.L1BM, layout.span());
      word.set(PeFields.L1_ADDRESSED, true);
      address = operand.aligned(words.address(), layout.mode().alignment(words.doubleWidth()));
    }
    if (layout.mode() == L1Mode.PE_BROADCAST
        && words.doubleWidth()
        && address % Chip.PES_PER_L1B > LAST_WIDE_BROADCAST) {
      throw operand.error("alignment", "the eight long words must lie in one block of 64");
    }
    word.set(PeFields.L1_MODE, layout.mode().ordinal());
    word.set(PeFields.L1_ADDRESS, address + layout.rotation() * Chip.PES_PER_MAB);
    word.set(PeFields.L1_DOUBLE_WIDTH, words.doubleWidth());
  }
}
