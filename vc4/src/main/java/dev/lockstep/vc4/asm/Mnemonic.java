package dev.lockstep.vc4.asm;

import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.AluOp;
import dev.lockstep.vc4.isa.LoadMode;
import dev.lockstep.vc4.isa.MulOp;
import dev.lockstep.vc4.isa.Signal;
import dev.lockstep.vc4.isa.Unit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The name of an instruction, from the tables in {@code isa} or of the dialect's own.
 *
 * @param ops the operations that it can stand for, the preferred one first
 * @param code a signal, a load mode, or 1 for a relative branch or to acquire a semaphore
 */
record Mnemonic(Kind kind, List<AluOp> ops, int code) {
  /** The forms, each with its least and greatest number of operands. */
  enum Kind {
    ALU(0, 0),
    MOVE(2, 3),
    LOAD(2, 3),
    SEMAPHORE(2, 3),
    NOP(0, 1),
    READ(1, 1),
    SIGNAL(0, 0),
    BRANCH(2, 4);

    final int least;
    final int most;

    Kind(int least, int most) {
      this.least = least;
      this.most = most;
    }
  }

  static final Map<String, Mnemonic> BY_NAME = new HashMap<>();

  private static final String OTHER_SIGNAL_NAMES =
      "break  tswitch tend waitscb unlscb lswitch ldcvtlb ldcotlb ldcoend   ldaltlb";

  static {
    for (AddOp op : AddOp.ALL) {
      put(op.mnemonic(), Kind.ALU, 0, op);
    }
    for (MulOp op : MulOp.ALL) {
      Mnemonic onAdd = BY_NAME.get(op.mnemonic());
      if (onAdd == null) {
        put(op.mnemonic(), Kind.ALU, 0, op);
      } else {
        putForBothUnits(
            op.mnemonic(), op == MulOp.NOP ? Kind.NOP : Kind.ALU, onAdd.ops.getFirst(), op);
      }
    }
    putForBothUnits("mov", Kind.MOVE, AddOp.OR, MulOp.V8MIN);
    put("ldi", Kind.LOAD, LoadMode.WORD.code(), AddOp.OR, MulOp.V8MIN);
    put("ldipes", Kind.LOAD, LoadMode.SIGNED_LANES.code(), AddOp.OR, MulOp.V8MIN);
    put("ldipeu", Kind.LOAD, LoadMode.UNSIGNED_LANES.code(), AddOp.OR, MulOp.V8MIN);
    put("sacq", Kind.SEMAPHORE, 1, AddOp.OR, MulOp.V8MIN);
    put("srel", Kind.SEMAPHORE, 0, AddOp.OR, MulOp.V8MIN);
    put("read", Kind.READ, 0);
    put("bra", Kind.BRANCH, 0);
    put("brr", Kind.BRANCH, 1);
    String[] otherNames = OTHER_SIGNAL_NAMES.split(" ", -1);
    for (int code = 0; code < otherNames.length; code++) {
      put(Signal.ALL.get(code).mnemonic(), Kind.SIGNAL, code);
      put(otherNames[code], Kind.SIGNAL, code);
    }
    BY_NAME.remove("");
  }

  private static void put(String name, Kind kind, int code, AluOp... ops) {
    BY_NAME.put(name, new Mnemonic(kind, List.of(ops), code));
  }

  /** The prefixes {@code a} and {@code m} pin such a name to one unit. */
  private static void putForBothUnits(String name, Kind kind, AluOp add, AluOp mul) {
    // Byte arithmetic leaves the ADD unit free, which far more operations need.
    put(name, kind, 0, kind == Kind.ALU ? mul : add, kind == Kind.ALU ? add : mul);
    put("a".concat(name), kind, 0, add);
    put("m".concat(name), kind, 0, mul);
  }

  boolean runsOn(Unit unit) {
    return !ops.isEmpty() && (ops.getFirst().unit() == unit || ops.getLast().unit() == unit);
  }
}
