package dev.lockstep.mncore2.asm;

import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.L1Mode;
import dev.lockstep.mncore2.isa.L1bSet;
import dev.lockstep.mncore2.isa.L2Form;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Reduction;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Spells one PE word as a line of VSM. */
final class StepText {
  /** The letters of a mask statement, in the order of {@link Memory}. */
  static final String MASK_LETTERS = "rstmnk";

  private final PeWord word;
  private final Step step;
  private final Step.@Nullable L1Transfer turnaround;
  private final List<PeWord> readers;
  private boolean masksOnOperands;
  private final StringJoiner expressions = new StringJoiner("; ");

  /**
   * Prepares the line.
   *
   * @param turnaround the transfer that last filled the turnaround register
   * @param readers the steps that can read this one's forwarded values
   */
  StepText(PeWord word, Step step, Step.@Nullable L1Transfer turnaround, List<PeWord> readers) {
    this.word = word;
    this.step = step;
    this.turnaround = turnaround;
    this.readers = readers;
    masksOnOperands = maskStatement().isEmpty();
  }

  /** Returns the statement that the word needs, if masks on its operands cannot give its fields. */
  Optional<String> maskStatement() {
    int targets = word.get(PeFields.MASK_TARGETS);
    int written = 0;
    for (Step.Store store : step.stores()) {
      written |= PeFields.maskTarget(store.access().memory());
    }
    Step.Mask mask = step.mask();
    boolean unused =
        targets == 0 && step.flushed() == null && (mask.entry() != 0 || mask.doubleWidth());
    if ((targets & ~written) == 0 && !unused) {
      return Optional.empty();
    }
    StringBuilder text = new StringBuilder(mask.doubleWidth() ? "maskll" : "mask");
    for (int i = 0; i < MASK_LETTERS.length(); i++) {
      text.append(
          (targets & PeFields.maskTarget(Memory.values()[i])) == 0 ? "" : MASK_LETTERS.charAt(i));
    }
    return Optional.of(text + " " + mask.entry());
  }

  /**
   * Tells whether the source has a transfer from the PEs; a bare turnaround read sets the same bit.
   */
  boolean sends() {
    return step.l1() != null && step.l1().send() != null && word.get(PeFields.L1_MODE) != 0;
  }

  /** Spells it for use without a mask statement. It does the same, but may have other bits. */
  String standingAlone() {
    masksOnOperands = true;
    return text();
  }

  String text() {
    if (step.flow() != Step.Flow.NORMAL) {
      expressions.add(
          (step.flow() == Step.Flow.NOP ? Opcode.Plain.NOP : Opcode.Plain.NO_FORWARD).mnemonic());
    }
    if (step.alu() != null) {
      alu(step.alu());
    }
    if (step.mau() != null) {
      mau(step.mau());
    }
    matrix();
    if (step.l1() != null) {
      l1(step.l1());
    }
    if (step.l2() != null) {
      expressions.add(l2(step.l2()));
    }
    Step.DarSend send = step.darSend();
    if (send != null) {
      expressions.add(
          "l2bmdars $lc" + send.l2Address() + "@." + send.l2b() + " $dar" + send.entry());
    }
    if (step.darWrite()) {
      expressions.add(Opcode.Plain.DAR_WRITE.mnemonic());
    }
    if (expressions.length() == 0) {
      // A word that runs and has only default fields is this read.
      expressions.add("dmread $ly0 $nowrite");
    }
    return expressions + (step.waitTag() == 0 ? "" : "; wait " + MvFields.tagName(step.waitTag()));
  }

  private void alu(Step.Alu alu) {
    AluOp op = alu.op();
    Precision precision = alu.precision();
    String mnemonic = op.mnemonic();
    if (op == AluOp.IMMEDIATE) {
      deliver(Unit.ALU, alu.unsigned() ? "immu" : "imm", " " + immediate(alu.constant()));
      return;
    }
    if (op.types() != AluOp.Types.NONE) {
      char letter =
          op.types().allows(precision.integerLetter())
              ? precision.integerLetter()
              : precision.floatLetter();
      mnemonic = (alu.unsigned() ? "u" : "") + letter + mnemonic;
    }
    if (op.isBlockFloat() && precision == Precision.HALF) {
      mnemonic += "/" + (FloatFormat.HALF.mantissaBits() - alu.constant());
    }
    deliver(Unit.ALU, mnemonic, input(alu.x(), 'r') + input(alu.y(), 'r'));
  }

  /** Picks the type that reads best: a small integer, a short float, or else hex. */
  private static String immediate(int bits) {
    if (Math.abs((long) bits) < 1 << Short.SIZE) {
      return "i\"" + bits + "\"";
    }
    float value = Float.intBitsToFloat(bits);
    String digits = Float.toString(value);
    boolean plain =
        Math.abs(value) > 1e-6
            && Math.abs(value) < 1e9
            && digits.replaceFirst("E.*", "").length() <= 9;
    return plain ? "f\"" + digits + "\"" : "ui\"0x" + HexFormat.of().toHexDigits(bits) + "\"";
  }

  private void mau(Step.Mau mau) {
    Precision precision = mau.precision();
    MauOp op = MauOp.of(mau);
    String side =
        (precision == Precision.DOUBLE && op.multiplies()) ? (mau.lowerPes() ? "d" : "u") : "";
    String inputs =
        (mau.plane() == null ? "" : plane(mau.plane(), false))
            + input(mau.a(), factorSuffix(precision));
    deliver(
        Unit.MAU,
        precision.floatLetter() + op.mnemonic() + side + (mau.narrow() ? "r" : ""),
        inputs + input(mau.b(), factorSuffix(precision)) + input(mau.c(), 'e'));
  }

  private static char factorSuffix(Precision precision) {
    return precision == Precision.HALF ? 'r' : 'e';
  }

  private static String plane(Step.Plane plane, boolean doubleWidth) {
    return (doubleWidth ? " $ll" : " $l") + (plane == Step.Plane.X ? 'x' : 'y');
  }

  private void matrix() {
    Step.MatrixWrite write = step.matrixWrite();
    Step.MatrixRead read = step.matrixRead();
    Step.Mau mau = step.mau();
    char letter = read.precision().floatLetter();
    if (write != null) {
      expressions.add(
          letter
              + "mwrite"
              + input(write.source(), factorSuffix(write.precision()))
              + plane(write.plane(), write.twoRows())
              + write.row());
    }
    // A read leaves no mark of its own, so it is shown where it is used or the fields need it.
    boolean planeIsImplied = write != null || (mau != null && mau.plane() != null);
    boolean needed =
        read.column() != 0
            || (!planeIsImplied && read.plane() == Step.Plane.X)
            || (write == null && mau == null && read.precision() != Precision.DOUBLE);
    if (step.flow() != Step.Flow.NOP
        && (write == null || mau == null)
        && (needed || isUsed(Unit.MATRIX_READ, Input.MATRIX_FORWARD))) {
      deliver(
          Unit.MATRIX_READ,
          letter + "mread",
          plane(read.plane(), read.precision() == Precision.HALF) + read.column());
    }
  }

  private boolean isUsed(Unit unit, Input forward) {
    boolean used = step.flushed() == unit || step.storesFrom(unit);
    for (PeWord reader : readers) {
      Step next = reader.decode();
      // A bare turnaround read is encoded as a send of `$lbf` in the mode that no send has.
      boolean sent = next.sends(forward) && reader.get(PeFields.L1_MODE) != 0;
      used |=
          sent
              || next.aluReads(forward)
              || next.mauReads(forward)
              || next.matrixWriteReads(forward);
    }
    return used;
  }

  private void l1(Step.L1Transfer l1) {
    Step.Send send = l1.send();
    if (send == null) {
      deliver(Unit.L1BM, l1Mnemonic(l1), l1Operand(l1, true));
      return;
    }
    if (!sends() || (turnaround != null && isUsed(Unit.L1BM, Input.L1BM_FORWARD))) {
      Step.L1Transfer filled = turnaround == null ? l1 : turnaround;
      deliver(Unit.L1BM, l1Mnemonic(filled), l1Operand(filled, false));
    }
    if (!sends()) {
      return;
    }
    Reduction reduction = send.reduction();
    String mnemonic = l1Mnemonic(l1) + (l1.mode() == L1Mode.DISTRIBUTE ? "" : "@" + send.mab());
    Step.Operand source = send.source();
    if (reduction != null) {
      boolean halves = source.converted() && send.narrow() && !l1.doubleWidth();
      String name =
          halves
              ? new Reduction(reduction.op(), Precision.HALF).mnemonic()
              : reduction.mnemonic() + (send.narrow() ? "r" : "");
      mnemonic = l1.mode().reduceMnemonic() + name;
      source = new Step.Operand(source.input(), false, source.converted() && !halves);
    }
    expressions.add(mnemonic + input(source, 'e') + l1Operand(l1, l1.addressed()));
  }

  private static String l1Mnemonic(Step.L1Transfer l1) {
    int shift =
        Math.floorMod(Chip.MABS_PER_L1B / 2 - l1.rotation(), Chip.MABS_PER_L1B)
            - Chip.MABS_PER_L1B / 2;
    return l1.mode().mnemonic() + (shift == 0 ? "" : (shift > 0 ? "+" : "") + shift);
  }

  private static String l1Operand(Step.L1Transfer l1, boolean addressed) {
    return (l1.doubleWidth() ? " $llb" : " $lb")
        + (addressed ? Integer.toString(l1.address()) : "i");
  }

  private static String l2(Step.L2Transfer l2) {
    L2Form form = l2.form();
    L1bSet set = l2.set();
    Reduction reduction = l2.reduction();
    String mnemonic = form.mnemonic() + (reduction == null ? "" : reduction.mnemonic());
    String members =
        set.equals(L1bSet.EVERY)
            ? ""
            : "@" + set.member() + (set.freeBits() == 0 ? "" : "/" + set.freeBits());
    if (mnemonic.equals("l2bmrlbor") && set.freeBits() == 0) {
      mnemonic = Opcode.Plain.FROM_ONE_L1B.mnemonic();
    }
    String l1 = " $lb" + l2.l1Address();
    String other = (form == L2Form.MULTICAST ? " $lb" : " $lc") + l2.l2Address();
    return mnemonic + members + (form.readsL1() ? l1 + other : other + l1);
  }

  private void deliver(Unit unit, String mnemonic, String inputs) {
    StringBuilder text =
        new StringBuilder(mnemonic).append(step.flushed() == unit ? mask() : "").append(inputs);
    for (Step.Store store : step.stores()) {
      if (store.unit() == unit) {
        Step.Access access = store.access();
        text.append(' ').append(access.text());
        if (store.masked() && masksOnOperands) {
          boolean wide = access.words() == Chip.BUS_WORDS;
          boolean sized = access.memory() != Memory.T && access.memory() != Memory.MASK_REGISTER;
          text.append(mask())
              .append((!sized || wide == step.mask().doubleWidth()) ? "" : wide ? "p" : "t");
        }
      }
    }
    expressions.add(step.storesFrom(unit) ? text : text.append(" $nowrite"));
  }

  private String mask() {
    int entry = step.mask().entry();
    String width = step.mask().doubleWidth() ? "ll" : "";
    return entry >= Step.Mask.FIRST_PATTERN
        ? "/" + width + Integer.toBinaryString(entry).substring(1)
        : "/$" + width + "imr" + entry;
  }

  private String input(Step.@Nullable Operand operand, char suffix) {
    if (operand == null) {
      return "";
    }
    Input input = operand.input();
    String place = input.isMemory() ? step.read(input.memory()).text() : "$" + input.spelling();
    return (operand.negated() ? " -" : " ")
        + place
        + (operand.converted() ? String.valueOf(suffix) : "");
  }
}
