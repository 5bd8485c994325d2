package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;

/** A machine word has a field whose value means nothing. The assembler never makes such a word. */
public final class UndefinedField extends IllegalArgumentException {
  private final BitField field;

  UndefinedField(BitField field, String reason) {
    super(reason);
    this.field = field;
  }

  static void require(boolean defined, BitField field, String reason) {
    if (!defined) {
      throw new UndefinedField(field, reason);
    }
  }

  public BitField field() {
    return field;
  }
}
