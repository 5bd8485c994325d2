package dev.lockstep.mncore2.isa;

import dev.lockstep.core.BitField;

/** An operation of the reduction networks on lanes of one precision. */
public record Reduction(Op op, Precision precision) {
  /** The operations and their codes. */
  public enum Op {
    FLOAT_ADD("fadd", 0),
    MAX("max", 1),
    MIN("min", 2),
    INTEGER_ADD("iadd", 8),
    BIT_AND("band", 9),
    LOGICAL_AND("and", 10),
    BIT_OR("bor", 12),
    LOGICAL_OR("or", 13);

    private final String mnemonic;
    private final int code;

    Op(String mnemonic, int code) {
      this.mnemonic = mnemonic;
      this.code = code;
    }

    static Op decode(BitField field, int code) {
      for (Op op : values()) {
        if (op.code == code) {
          return op;
        }
      }
      throw new UndefinedField(field, "no reduction has code " + code);
    }

    public int code() {
      return code;
    }

    public boolean isFloat() {
      return code < INTEGER_ADD.code;
    }
  }

  /** Decodes the two fields that L2BM and MV words have for a reduction. */
  static Reduction decode(long[] bits, BitField op, BitField precision) {
    UndefinedField.require(
        precision.get(bits) < Precision.PLAIN.size(),
        precision,
        "reductions have no pseudo-single precision");
    return new Reduction(Op.decode(op, op.get(bits)), Precision.PLAIN.get(precision.get(bits)));
  }

  /** Returns its part of a mnemonic, such as {@code ffadd}. */
  public String mnemonic() {
    return (op.isFloat() ? precision.floatLetter() : precision.integerLetter()) + op.mnemonic;
  }
}
