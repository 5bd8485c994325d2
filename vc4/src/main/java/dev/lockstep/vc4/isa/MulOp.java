package dev.lockstep.vc4.isa;

import java.util.List;

/** The MUL unit's instruction table, in the order of the codes. */
public enum MulOp implements AluOp {
  NOP,
  FMUL,
  MUL24,
  V8MULD,
  V8MIN,
  V8MAX,
  V8ADDS,
  V8SUBS;

  public static final List<MulOp> ALL = List.of(values());

  @Override
  public Unit unit() {
    return Unit.MUL;
  }

  @Override
  public int code() {
    return ordinal();
  }

  @Override
  public int inputs() {
    return this == NOP ? 0 : 2;
  }

  @Override
  public boolean readsFloats() {
    return isFloat();
  }

  @Override
  public boolean givesFloat() {
    return isFloat();
  }

  public boolean isFloat() {
    return this == FMUL;
  }
}
