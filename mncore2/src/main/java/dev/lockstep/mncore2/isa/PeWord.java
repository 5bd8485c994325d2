package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;
import java.util.Arrays;

/** The machine word of one step of all PEs, in flat mode. */
public final class PeWord implements Statement {
  private final long[] bits;

  /** Takes over an array laid out as {@link PeFields} says. */
  public PeWord(long[] bits) {
    this.bits = bits;
  }

  public int get(BitField field) {
    return field.get(bits);
  }

  public boolean isNop() {
    return get(PeFields.FLOW) == Step.Flow.NOP.code();
  }

  public boolean hasBitsOf(PeWord other) {
    return Arrays.equals(bits, other.bits);
  }

  long[] bits() {
    return bits;
  }

  /**
   * Decodes the word.
   *
   * @throws UndefinedField if a field has a value that means nothing
   */
  public Step decode() {
    return new StepDecoder(bits).decode();
  }

  @Override
  public String asmLine() {
    return "j " + BitField.toBinary(bits, PeFields.BITS);
  }
}
