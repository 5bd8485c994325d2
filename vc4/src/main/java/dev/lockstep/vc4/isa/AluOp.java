package dev.lockstep.vc4.isa;

import java.util.Locale;

/** A row of either unit's instruction table. */
public sealed interface AluOp permits AddOp, MulOp {
  String name();

  Unit unit();

  int code();

  int inputs();

  boolean readsFloats();

  boolean givesFloat();

  default String mnemonic() {
    return name().toLowerCase(Locale.ROOT);
  }
}
