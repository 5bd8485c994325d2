package dev.lockstep.mncore2.asm;

import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Spelling;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.L1Mode;
import dev.lockstep.mncore2.isa.L1bSet;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.Opcodes;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Parses a mnemonic, what is attached to it, and its operands. */
final class ExpressionParser {
  /** The vendor's assembler reads the shift of {@code l1bmd} as a byte. */
  private static final int SHIFT_LIMIT = 256;

  private ExpressionParser() {}

  /** Reads a mnemonic. */
  static Opcode opcode(Cursor in) {
    int start = in.position();
    String mnemonic = in.name();
    Opcode opcode = Opcodes.find(mnemonic);
    if (opcode != null) {
      return opcode;
    }
    if (mnemonic.isEmpty()) {
      in.next();
      throw in.error(start, "syntax", "expected a mnemonic");
    }
    Optional<String> meant =
        Spelling.nearest(mnemonic.toLowerCase(Locale.ROOT), Opcodes.mnemonics());
    throw new InputException(
        Diagnostic.error(in.span(start), "mnemonic", "unknown mnemonic `" + mnemonic + "`")
            .withFix(meant.map(name -> "did you mean `" + name + "`?").orElse(null)));
  }

  /** Reads the rest of an expression whose mnemonic began at {@code start}. */
  static Expression rest(Cursor in, int start, Opcode opcode) {
    String mnemonic = in.since(start);
    L1bSet set = (opcode instanceof Opcode.L2 && in.accept('@')) ? set(in) : null;
    long argument = attachedArgument(in, opcode);
    Step.Mask flush = in.accept('/') ? OperandParser.mask(in) : null;
    in.expectBreak("a mnemonic");
    if (opcode == Opcode.Plain.WAIT) {
      in.skipBlanks();
      argument = waitTag(in);
    } else if (opcode instanceof Opcode.Alu alu && alu.op() == AluOp.IMMEDIATE) {
      in.skipBlanks();
      argument = Immediates.parse(in);
    }
    int end = in.position();
    List<Operand> operands = new ArrayList<>(4);
    while (in.skipBlanks() && in.peek() != ';') {
      operands.add(OperandParser.parse(in));
      end = in.position();
    }
    return new Expression(in.span(start, end), mnemonic, opcode, argument, set, flush, operands);
  }

  /** Reads the two hex digits of a tag, after its {@code i}. */
  static int tag(Cursor in) {
    return in.hexByte(in.position() - 1, "a tag is `i` and two hex digits");
  }

  private static int waitTag(Cursor in) {
    int start = in.position();
    in.expect('i');
    int tag = tag(in);
    in.expectBreak("a tag, which has two hex digits");
    if (tag == 0) {
      throw in.error(start, "range", "tag i00 means no tag, and cannot be waited for");
    }
    return tag;
  }

  private static long attachedArgument(Cursor in, Opcode opcode) {
    if (opcode == Opcode.Plain.NOP && in.accept('/')) {
      return in.number("the number of nops", Assembler.MAX_WORDS + 1);
    }
    if (opcode == Opcode.Plain.FROM_ONE_L1B) {
      in.expect('@');
      return in.number("the L1B", Chip.L1BS_PER_L2B);
    }
    if (opcode instanceof Opcode.Alu alu
        && alu.op().isBlockFloat()
        && alu.precision() == Precision.HALF) {
      return blockFloatBits(in);
    }
    if (opcode instanceof Opcode.L1 l1 && l1.reduction() == null) {
      if (l1.mode() == L1Mode.DISTRIBUTE && (in.peek() == '+' || in.peek() == '-')) {
        return (in.next() == '-' ? -1L : 1L) * in.number("the shift", SHIFT_LIMIT);
      }
      if ((l1.mode() == L1Mode.MAB || l1.mode() == L1Mode.FOUR_MABS) && in.accept('@')) {
        return in.number("the MAB", Chip.MABS_PER_L1B);
      }
    }
    return Expression.NONE;
  }

  private static int blockFloatBits(Cursor in) {
    int start = in.position();
    int bits = (in.accept('/') && in.atDigit()) ? in.number("the length", Integer.MAX_VALUE) : 0;
    int dropped = FloatFormat.HALF.mantissaBits() - bits;
    if (dropped < 0 || dropped > AluOp.MAX_DROPPED_BITS) {
      throw in.error(start, "range", "a half block float needs its mantissa length, `/6` to `/9`");
    }
    return bits;
  }

  /** set = l1b ["/" free bits] | "[" l1b {"," l1b} "]". */
  private static L1bSet set(Cursor in) {
    int start = in.position();
    boolean listed = in.accept('[');
    int first = in.number("the L1B", Chip.L1BS_PER_L2B);
    if (!listed) {
      return new L1bSet(first, in.accept('/') ? in.number("the free bits", Chip.L1BS_PER_L2B) : 0);
    }
    int members = 1 << first;
    int freeBits = 0;
    while (in.accept(',')) {
      int l1b = in.number("the L1B", Chip.L1BS_PER_L2B);
      members |= 1 << l1b;
      freeBits |= l1b ^ first;
    }
    in.expect(']');
    L1bSet set = new L1bSet(first & ~freeBits, freeBits);
    if (set.members() != members) {
      throw in.error(
          start,
          "operand",
          "a set must hold every L1B that agrees with it in the bits that it fixes");
    }
    return set;
  }
}
