package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;

/** The machine word of one step of all PEs, in flat mode. */
public final class PeWord implements Statement {
  private final long[] bits;

  /** Takes over an array laid out as {@link PeFields} says. */
  public PeWord(long[] bits) {
    this.bits = bits;
  }

  int get(BitField field) {
    return field.get(bits);
  }

  public Step decode() {
    return new StepDecoder(this).decode();
  }

  @Override
  public String asmLine() {
    return "j " + BitField.toBinary(bits, PeFields.BITS);
  }
}
