package dev.lockstep.mncore2.isa;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every mnemonic of VSM, spelled out from the instruction tables. */
public final class Opcodes {
  private static final Map<String, Opcode> BY_MNEMONIC = new LinkedHashMap<>(2048);

  static {
    for (Opcode.Plain plain : Opcode.Plain.values()) {
      add(plain.mnemonic(), plain);
    }
    addMau();
    addAlu();
    addCopies();
    for (Reduction.Op op : Reduction.Op.values()) {
      for (Precision precision : Precision.PLAIN) {
        addReductions(new Reduction(op, precision));
      }
    }
  }

  private Opcodes() {}

  public static @Nullable Opcode find(String mnemonic) {
    return BY_MNEMONIC.get(mnemonic);
  }

  public static Set<String> mnemonics() {
    return Collections.unmodifiableSet(BY_MNEMONIC.keySet());
  }

  /** Where two forms share a mnemonic, the first stands for both and the operands decide. */
  private static void add(String mnemonic, Opcode opcode) {
    BY_MNEMONIC.putIfAbsent(mnemonic, opcode);
  }

  private static void addAlu() {
    add("immu", new Opcode.Alu(AluOp.IMMEDIATE, Precision.PSEUDO_SINGLE, true));
    for (AluOp op : AluOp.ALL) {
      if (op.types() == AluOp.Types.NONE) {
        add(op.mnemonic(), new Opcode.Alu(op, Precision.PSEUDO_SINGLE, false));
      }
      for (Precision precision : Precision.ALL) {
        for (char letter : new char[] {precision.floatLetter(), precision.integerLetter()}) {
          if (op.types().allows(letter)) {
            add(letter + op.mnemonic(), new Opcode.Alu(op, precision, false));
            add("u" + letter + op.mnemonic(), new Opcode.Alu(op, precision, true));
          }
        }
      }
    }
  }

  private static void addMau() {
    for (Precision precision : Precision.ALL) {
      add(precision.floatLetter() + "mwrite", new Opcode.Matrix(true, precision));
      add(precision.floatLetter() + "mread", new Opcode.Matrix(false, precision));
      for (MauOp op : MauOp.values()) {
        if (precision == Precision.PSEUDO_SINGLE && !op.isMatrix()) {
          continue;
        }
        boolean sided = precision == Precision.DOUBLE && op.multiplies();
        for (String side : sided ? List.of("u", "d") : List.of("")) {
          String mnemonic = precision.floatLetter() + op.mnemonic() + side;
          add(mnemonic, new Opcode.Mau(op, precision, side.equals("d"), false));
          add(mnemonic + "r", new Opcode.Mau(op, precision, side.equals("d"), true));
        }
      }
    }
  }

  private static void addCopies() {
    for (L1Mode mode : L1Mode.ALL) {
      add(mode.mnemonic(), new Opcode.L1(mode, null, false));
    }
    for (L2Form form : L2Form.values()) {
      if (!form.reduces()) {
        add(form.mnemonic(), new Opcode.L2(form, null));
      }
    }
    for (MvMode mode : MvMode.values()) {
      add(mode.copyMnemonic(), new Opcode.Mv(mode, null));
    }
  }

  private static void addReductions(Reduction reduction) {
    String name = reduction.mnemonic();
    for (L1Mode mode : List.of(L1Mode.MAB, L1Mode.FOUR_MABS)) {
      String mnemonic = mode.reduceMnemonic() + name;
      add(mnemonic, new Opcode.L1(mode, reduction, false));
      if (reduction.op().isFloat() && reduction.precision() == Precision.SINGLE) {
        add(mnemonic + "r", new Opcode.L1(mode, reduction, true));
      }
    }
    for (L2Form form : List.of(L2Form.REDUCE, L2Form.REDUCE_PAIRS)) {
      add(form.mnemonic() + name, new Opcode.L2(form, reduction));
    }
    for (MvMode mode : List.of(MvMode.PAIR, MvMode.QUAD, MvMode.ALL)) {
      add(mode.reduceMnemonic() + name, new Opcode.Mv(mode, reduction));
    }
  }
}
