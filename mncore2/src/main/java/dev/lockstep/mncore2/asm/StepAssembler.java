package dev.lockstep.mncore2.asm;

import dev.lockstep.core.BitField;
import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.Diagnostics;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Assembles PE lines in order, keeping what one line leaves to the next. */
final class StepAssembler {
  private final Diagnostics diagnostics;
  private final WordBuilder word = new WordBuilder();
  private final OperandEncoder operands = new OperandEncoder(word);
  private Step.Mask standingMask = new Step.Mask(0, false);
  private int standingTargets;

  /** What the turnaround register holds, or null if nothing that may be read. */
  private L1Encoder.@Nullable Layout turnaround;

  private boolean trackTurnaround = true;

  /** A word, and how many times its line issues it. */
  record Issue(PeWord word, int count) {}

  StepAssembler(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
  }

  /** mask statement = "mask" ["l" | "ll"] {memory letter} entry. It holds until the next one. */
  void maskStatement(Cursor in) {
    boolean doubleWidth = OperandParser.width(in) == Chip.BUS_WORDS;
    int targets = 0;
    for (int index; (index = StepText.MASK_LETTERS.indexOf(in.peek())) >= 0; in.next()) {
      targets |= PeFields.maskTarget(Memory.values()[index]);
    }
    in.expectBreak("a mask statement, whose letters are r, s, t, m, n and k");
    in.skipBlanks();
    int entry = in.number("the mask entry", Memory.MASK_REGISTER.size());
    in.expectEnd("a mask statement");
    standingMask = new Step.Mask(entry, doubleWidth);
    standingTargets = targets;
  }

  /** Forgets what the turnaround register holds, after a line that could not be assembled. */
  void lostTrack() {
    trackTurnaround = false;
  }

  Issue assemble(List<Expression> expressions) {
    word.clear();
    ArithmeticEncoder arithmetic = new ArithmeticEncoder(word, operands);
    L1Encoder l1 = new L1Encoder(word, operands);
    word.set(PeFields.FLOW, Step.Flow.NORMAL.code());
    for (Expression expression : expressions) {
      if (expression.opcode() instanceof Opcode.Alu alu) {
        arithmetic.alu(expression, alu);
      } else if (expression.opcode() instanceof Opcode.Mau mau) {
        arithmetic.mau(expression, mau);
      } else if (expression.opcode() instanceof Opcode.Matrix matrix) {
        arithmetic.matrix(expression, matrix);
      } else if (expression.opcode() instanceof Opcode.L1 transfer) {
        l1.encode(expression, transfer);
      } else if (expression.opcode() instanceof Opcode.L2 transfer) {
        new L2Encoder(word).encode(expression, transfer);
      } else {
        plain(expression);
      }
    }
    arithmetic.finish();
    int count = checkCompany(expressions);
    int flow = word.get(PeFields.FLOW);
    if (flow != Step.Flow.NOP.code() && word.get(PeFields.MASK_TARGETS) == 0) {
      applyStandingMask();
    }
    followTurnaround(l1, flow == Step.Flow.NORMAL.code());
    return new Issue(word.build(), count);
  }

  /** A mask on a destination sets the standing one aside, but a zero-flush shares it. */
  private void applyStandingMask() {
    Span flush = word.user(Resource.FLUSH);
    if (flush == null) {
      word.set(PeFields.MASK_ENTRY, standingMask.entry());
      word.set(PeFields.MASK_DOUBLE_WIDTH, standingMask.doubleWidth());
    } else if (standingTargets == 0 || standingMask.entry() == 0) {
      return;
    } else if (word.get(PeFields.MASK_ENTRY) != standingMask.entry()
        || (word.get(PeFields.MASK_DOUBLE_WIDTH) != 0) != standingMask.doubleWidth()) {
      throw new InputException(
          Diagnostic.error(
                  flush, "co-issue", "a step has one mask, and a `mask` statement has set another")
              .withFix("end that one with `mask 0`"));
    }
    word.set(PeFields.MASK_TARGETS, standingTargets);
  }

  private void plain(Expression expression) {
    Opcode opcode = expression.opcode();
    if (opcode == Opcode.Plain.FROM_ONE_L1B) {
      new L2Encoder(word).fromOneL1b(expression);
    } else if (opcode == Opcode.Plain.DAR_SEND) {
      new L2Encoder(word).darSend(expression);
    } else if (opcode == Opcode.Plain.DAR_WRITE) {
      bare(expression, Resource.DAR_WRITE, PeFields.DAR_WRITE, 1);
    } else if (opcode == Opcode.Plain.WAIT) {
      bare(expression, Resource.WAIT, PeFields.WAIT_TAG, (int) expression.argument());
    } else {
      Step.Flow flow = opcode == Opcode.Plain.NOP ? Step.Flow.NOP : Step.Flow.NO_FORWARD;
      bare(expression, Resource.FLOW, PeFields.FLOW, flow.code());
    }
  }

  private void bare(Expression expression, Resource resource, BitField field, int value) {
    expression.requireOperands(0);
    word.claim(resource, expression.span());
    word.set(field, value);
  }

  /** Checks what may stand beside nop and wait, and returns how many words the line is. */
  private int checkCompany(List<Expression> expressions) {
    Expression first = expressions.getFirst();
    if (expressions.size() == 1 && first.opcode() == Opcode.Plain.WAIT) {
      throw new InputException(
          Diagnostic.error(first.span(), "co-issue", "`wait` cannot stand alone")
              .withFix("put `nop;` before it"));
    }
    int others = expressions.size() - 1;
    for (Expression nop : expressions) {
      if (nop.opcode() != Opcode.Plain.NOP) {
        continue;
      }
      if (nop.argument() != Expression.NONE) {
        if (others > 0) {
          throw nop.error("co-issue", "a counted `nop` takes a line of its own");
        }
        return (int) nop.argument();
      }
      if (others > (word.user(Resource.WAIT) == null ? 0 : 1)) {
        throw nop.error("co-issue", "`nop` shares a step with `wait` only");
      }
    }
    return 1;
  }

  /** The word of a turnaround read has no layout, so the source must name the one it will get. */
  private void followTurnaround(L1Encoder l1, boolean forwards) {
    L1Encoder.Layout held = turnaround;
    L1Encoder.Layout wanted = l1.turnedAround();
    boolean known = trackTurnaround;
    if (forwards && (wanted != null || l1.sent() != null)) {
      turnaround = l1.sent();
      trackTurnaround = true;
    }
    if (wanted == null || !known) {
      return;
    }
    if (held == null) {
      diagnostics.add(
          Diagnostic.error(wanted.span(), "turnaround", "the turnaround register is empty here")
              .withFix("send to L1BM or `$lbi` first; each value sent is read once"));
    } else if (held.mode() != wanted.mode()
        || held.doubleWidth() != wanted.doubleWidth()
        || held.rotation() != wanted.rotation()) {
      diagnostics.add(
          Diagnostic.error(
                  wanted.span(),
                  "turnaround",
                  "a turnaround read must have the mode, width and shift of the transfer before it")
              .withNote(held.span(), "the register was filled here"));
    }
  }
}
