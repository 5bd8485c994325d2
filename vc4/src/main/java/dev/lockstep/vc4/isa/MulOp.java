package dev.lockstep.vc4.isa;

import java.util.List;
import java.util.Locale;

/** The MUL unit's instruction table, in the order of the codes. */
public enum MulOp {
  NOP,
  FMUL,
  MUL24,
  V8MULD,
  V8MIN,
  V8MAX,
  V8ADDS,
  V8SUBS;

  public static final List<MulOp> ALL = List.of(values());

  public String mnemonic() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isFloat() {
    return this == FMUL;
  }
}
