package dev.lockstep.mncore2.asm;

import dev.lockstep.mncore2.isa.L1bSet;
import dev.lockstep.mncore2.isa.L2Form;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Reduction;
import org.jspecify.annotations.Nullable;

/** Encodes the transfers between L2BM and L1BM, and those towards the DAR. */
final class L2Encoder {
  private static final int DAR_SEND_ALIGNMENT = 64;

  private final WordBuilder word;

  L2Encoder(WordBuilder word) {
    this.word = word;
  }

  void encode(Expression expression, Opcode.L2 opcode) {
    L2Form form = opcode.form();
    if (form == L2Form.DISTRIBUTE
        && !expression.operands().isEmpty()
        && expression.operands().getFirst().place() instanceof Operand.L1Words) {
      form = L2Form.GATHER;
    }
    L1bSet set = expression.set();
    if (set != null && (form == L2Form.GATHER || form == L2Form.REDUCE_PAIRS)) {
      throw expression.error("operand", "this transfer always reads all L1Bs, and takes no `@`");
    }
    if (form == L2Form.MULTICAST && (set == null || set.freeBits() == L1bSet.EVERY.freeBits())) {
      throw expression.error(
          "operand", "`l2bmi` needs `@` and the sending L1Bs, which are not all");
    }
    encode(expression, form, set == null ? L1bSet.EVERY : set, opcode.reduction());
  }

  /** The hardware has no transfer from one L1B: it is a bitwise or over a set of one. */
  void fromOneL1b(Expression expression) {
    encode(
        expression,
        L2Form.REDUCE,
        new L1bSet((int) expression.argument(), 0),
        new Reduction(Reduction.Op.BIT_OR, Precision.DOUBLE));
  }

  private void encode(
      Expression expression, L2Form form, L1bSet set, @Nullable Reduction reduction) {
    word.claim(Resource.L2BM, expression.span());
    expression.requireOperands(2);
    Operand l1 = expression.operands().get(form.readsL1() ? 0 : 1);
    Operand other = expression.operands().get(form.readsL1() ? 1 : 0);
    int address = form == L2Form.MULTICAST ? l1Address(other) : l2Address(other, false);
    word.set(
        PeFields.L2_ADDRESS, other.aligned(address, form.l2Stride()) / PeFields.L2_ADDRESS_UNIT);
    word.set(
        PeFields.L2_L1_ADDRESS,
        l1.aligned(l1Address(l1), form.l1Stride()) / PeFields.L2_L1_ADDRESS_UNIT);
    word.set(PeFields.L2_WRITES_L1, form.writesL1());
    word.set(PeFields.L2_READS_L1, form.readsL1());
    word.set(PeFields.L2_MODE, form.code());
    word.set(PeFields.L2_SET_MEMBER, set.member());
    word.set(PeFields.L2_SET_FREE_BITS, set.freeBits());
    if (reduction != null) {
      word.set(PeFields.L2_PRECISION, reduction.precision().ordinal());
      word.set(PeFields.L2_REDUCTION, reduction.op().code());
    } else if (form == L2Form.GATHER) {
      word.set(PeFields.L2_REDUCTION, Reduction.Op.BIT_OR.code());
    }
  }

  void darSend(Expression expression) {
    word.claim(Resource.L2BM, expression.span());
    expression.requireOperands(2);
    Operand source = expression.operands().getFirst();
    int address = source.aligned(l2Address(source, true), DAR_SEND_ALIGNMENT);
    Operand entry = expression.operands().get(1);
    word.set(PeFields.DAR_SEND, true);
    word.set(PeFields.L2_ADDRESS, address / PeFields.L2_ADDRESS_UNIT);
    word.set(PeFields.DAR_L2B, ((Operand.L2Words) source.place()).l2b());
    word.set(PeFields.DAR_ENTRY, entry.plain(Operand.DarEntry.class, "`$dar<entry>`").entry());
  }

  private static int l1Address(Operand operand) {
    Operand.L1Words words = operand.plain(Operand.L1Words.class, "`$lb<address>`");
    if (words.isTurnaround() || words.doubleWidth()) {
      throw operand.error("operand", "expected `$lb<address>`");
    }
    return words.address();
  }

  private static int l2Address(Operand operand, boolean namesL2b) {
    String wanted = namesL2b ? "`$lc<address>@.<l2b>`" : "`$lc<address>`";
    Operand.L2Words words = operand.plain(Operand.L2Words.class, wanted);
    if ((words.l2b() >= 0) != namesL2b) {
      throw operand.error("operand", "expected " + wanted);
    }
    return words.address();
  }
}
