package dev.lockstep.mncore2.isa;

import java.util.List;

/** What a unit of a PE can read. The first eight are in the order of their 3-bit source codes. */
public enum Input {
  GRF0("r", 0),
  GRF1("s", 1),
  T("t", 2),
  LM0("m", 3),
  LM1("n", 4),
  MAU_FORWARD("mauf", 11),
  ALU_FORWARD("aluf", 12),
  L1BM_FORWARD("lbf", 13),
  MATRIX_FORWARD("mreadf", 14),
  PE_ID("peid", 5),
  L1B_ID("l1bid", 6),
  L2B_ID("l2bid", 7),
  MSB("msb1", 8),
  SUB_PE_ID("subpeid", 9),
  MAB_ID("mabid", 10);

  public static final List<Input> ALL = List.of(values());

  private final String spelling;
  private final int aluCode;

  Input(String spelling, int aluCode) {
    this.spelling = spelling;
    this.aluCode = aluCode;
  }

  public static Input of(Memory memory) {
    return ALL.get(memory.ordinal());
  }

  static Input ofAluCode(int code) {
    for (int i = 0; i < ALL.size(); i++) {
      if (ALL.get(i).aluCode == code) {
        return ALL.get(i);
      }
    }
    throw new UndefinedField(PeFields.ALU_X, "no ALU input has code " + code);
  }

  public String spelling() {
    return spelling;
  }

  /** Returns its code as the ALU's first input, the only port that can read every input. */
  public int aluCode() {
    return aluCode;
  }

  public boolean isAluOnly() {
    return ordinal() > L1BM_FORWARD.ordinal();
  }

  public boolean isMemory() {
    return ordinal() < Memory.DATA.size();
  }

  public boolean isForward() {
    return !isMemory() && ordinal() <= MATRIX_FORWARD.ordinal();
  }

  public Memory memory() {
    return Memory.DATA.get(ordinal());
  }

  /** Returns the unit whose last result a forwarding input holds. */
  public Unit unit() {
    return Unit.ALL.get(ordinal() - MAU_FORWARD.ordinal());
  }
}
