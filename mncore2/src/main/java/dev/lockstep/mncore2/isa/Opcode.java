package dev.lockstep.mncore2.isa;

import org.jspecify.annotations.Nullable;

/** What a mnemonic stands for. {@link Opcodes} lists them all. */
public sealed interface Opcode {
  /** Arithmetic, logic or conversion in the ALU. */
  record Alu(AluOp op, Precision precision, boolean unsigned) implements Opcode {}

  /**
   * Floating-point arithmetic in the MAU.
   *
   * @param lowerPes for doubles, whether PEs 2 and 3 get the products rather than 0 and 1
   * @param narrow whether the result is rounded to the next smaller precision
   */
  record Mau(MauOp op, Precision precision, boolean lowerPes, boolean narrow) implements Opcode {}

  /** A write of rows to the matrix register, or a read of its columns. */
  record Matrix(boolean write, Precision precision) implements Opcode {}

  /** A transfer between L1BM and the PEs; its operands give the direction. */
  record L1(L1Mode mode, @Nullable Reduction reduction, boolean narrow) implements Opcode {}

  /** A transfer between L2BM and L1BM. */
  record L2(L2Form form, @Nullable Reduction reduction) implements Opcode {}

  /** A transfer among PDM, DRAM and L2BM. */
  record Mv(MvMode mode, @Nullable Reduction reduction) implements Opcode {}

  /** The instructions that have one form only. */
  enum Plain implements Opcode {
    NOP("nop"),
    NO_FORWARD("noforward"),
    WAIT("wait"),
    MV_NOP("mvnop"),
    FROM_ONE_L1B("l2bm"),
    DAR_SEND("l2bmdars"),
    DAR_WRITE("l2bmdarw");

    private final String mnemonic;

    Plain(String mnemonic) {
      this.mnemonic = mnemonic;
    }

    public String mnemonic() {
      return mnemonic;
    }
  }
}
