package dev.lockstep.mncore2.isa;

import java.util.List;

/** The ALU's instruction table. */
public enum AluOp {
  ADD("add", 0, Types.INTEGER, 2),
  SUB("sub", 1, Types.INTEGER, 2),
  INC("inc", 2, Types.INTEGER, 1),
  DEC("dec", 3, Types.INTEGER, 1),
  NOT("not", 4, Types.INTEGER, 1),
  AND("and", 5, Types.INTEGER, 2),
  OR("or", 6, Types.INTEGER, 2),
  XOR("xor", 7, Types.INTEGER, 2),
  MAX("max", 8, Types.INTEGER, 2),
  MIN("min", 9, Types.INTEGER, 2),
  PASSA("passa", 10, Types.BOTH, 1),
  SHIFT_LEFT("lsl", 11, Types.INTEGER, 2),
  SHIFT_RIGHT("lsr", 12, Types.INTEGER, 2),
  ROTATE_LEFT("bsl", 13, Types.INTEGER, 2),
  ROTATE_RIGHT("bsr", 14, Types.INTEGER, 2),
  LOGICAL_NOT("lnot", 15, Types.INTEGER, 1),
  RSQRT("rsqrt", 16, Types.FLOAT, 1),
  TO_NEXT_PE("msl", 17, Types.NONE, 1),
  TO_PREVIOUS_PE("msr", 18, Types.NONE, 1),
  PACKBIT("packbit", 19, Types.BOTH, 2),
  RELU("relu", 20, Types.FLOAT, 2),
  RELU0("relu0", 20, Types.FLOAT, 2),
  RELU1("relu1", 21, Types.FLOAT, 2),
  RELU2("relu2", 22, Types.FLOAT, 2),
  RELU3("relu3", 23, Types.FLOAT, 2),
  LEAKY_HALF("lrelud", 24, Types.FLOAT, 2),
  LEAKY_EIGHTH("lreluo", 25, Types.FLOAT, 2),
  LEAKY_DOUBLE("ilrelud", 26, Types.FLOAT, 2),
  FLOAT_MAX("max", 27, Types.FLOAT, 2),
  FLOAT_MIN("min", 28, Types.FLOAT, 2),
  EXTENDED_BLOCK_FLOAT("bfe", 29, Types.HALF, 1),
  /** Has no code of its own: it is the extended block form of the PE's number, a tiny half. */
  ZERO("zero", 29, Types.NONE, 0),
  BLOCK_FLOAT("bfn", 30, Types.BLOCK, 1),
  FLOOR("floor", 30, Types.FLOAT, 1),
  FLOAT_TO_INTEGER("ftoi", 30, Types.FLOAT, 1),
  IMMEDIATE("imm", 31, Types.NONE, 0);

  /** The letters that may lead a mnemonic. */
  public enum Types {
    INTEGER("lis"),
    FLOAT("dfh"),
    BOTH("lisdfh"),
    BLOCK("dfgh"),
    HALF("h"),
    NONE("");

    private final String letters;

    Types(String letters) {
      this.letters = letters;
    }

    public boolean allows(char letter) {
      return letters.indexOf(letter) >= 0;
    }
  }

  public static final List<AluOp> ALL = List.of(values());

  /** The unused second source selector tells the operations of code 30 apart. */
  public static final int FLOOR_SELECTOR = 6;

  /** A half block float keeps 6 to 9 of its mantissa bits; the selector counts the others. */
  public static final int MAX_DROPPED_BITS = 3;

  private final String mnemonic;
  private final int code;
  private final Types types;
  private final int inputs;

  AluOp(String mnemonic, int code, Types types, int inputs) {
    this.mnemonic = mnemonic;
    this.code = code;
    this.types = types;
    this.inputs = inputs;
  }

  static AluOp decode(int code, int selector) {
    if (code == FLOOR.code && selector >= FLOOR_SELECTOR) {
      return selector == FLOOR_SELECTOR ? FLOOR : FLOAT_TO_INTEGER;
    }
    // No row stands above its code, and the first of those that share one is the plain form.
    int row = code;
    while (ALL.get(row).code != code) {
      row++;
    }
    return ALL.get(row);
  }

  public String mnemonic() {
    return mnemonic;
  }

  public int code() {
    return code;
  }

  public Types types() {
    return types;
  }

  public int inputs() {
    return inputs;
  }

  boolean hasPrecision(Precision precision) {
    return types == Types.NONE
        || types.allows(precision.floatLetter())
        || types.allows(precision.integerLetter());
  }

  public boolean isBlockFloat() {
    return this == BLOCK_FLOAT || this == EXTENDED_BLOCK_FLOAT;
  }
}
