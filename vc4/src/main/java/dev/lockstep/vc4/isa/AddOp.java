package dev.lockstep.vc4.isa;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ADD unit's instruction table. */
public enum AddOp implements AluOp {
  NOP(0, 0, false, false),
  FADD(1, 2, true, true),
  FSUB(2, 2, true, true),
  FMIN(3, 2, true, true),
  FMAX(4, 2, true, true),
  FMINABS(5, 2, true, true),
  FMAXABS(6, 2, true, true),
  FTOI(7, 1, true, false),
  ITOF(8, 1, false, true),
  ADD(12, 2, false, false),
  SUB(13, 2, false, false),
  SHR(14, 2, false, false),
  ASR(15, 2, false, false),
  ROR(16, 2, false, false),
  SHL(17, 2, false, false),
  MIN(18, 2, false, false),
  MAX(19, 2, false, false),
  AND(20, 2, false, false),
  OR(21, 2, false, false),
  XOR(22, 2, false, false),
  NOT(23, 1, false, false),
  CLZ(24, 1, false, false),
  V8ADDS(30, 2, false, false),
  V8SUBS(31, 2, false, false);

  public static final List<AddOp> ALL = List.of(values());

  private final int code;
  private final int inputs;
  private final boolean readsFloats;
  private final boolean givesFloat;

  AddOp(int code, int inputs, boolean readsFloats, boolean givesFloat) {
    this.code = code;
    this.inputs = inputs;
    this.readsFloats = readsFloats;
    this.givesFloat = givesFloat;
  }

  /** Returns the operation with a code, or null if the code is reserved. */
  public static @Nullable AddOp ofCode(int code) {
    for (AddOp op : ALL) {
      if (op.code == code) {
        return op;
      }
    }
    return null;
  }

  @Override
  public Unit unit() {
    return Unit.ADD;
  }

  @Override
  public int code() {
    return code;
  }

  @Override
  public int inputs() {
    return inputs;
  }

  @Override
  public boolean readsFloats() {
    return readsFloats;
  }

  @Override
  public boolean givesFloat() {
    return givesFloat;
  }
}
