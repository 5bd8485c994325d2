package dev.lockstep.mncore2.isa;

/** The MAU's instruction table. Every form is a times b plus c, with some ports left out. */
public enum MauOp {
  VECTOR_FMA("vfma", false, true, true),
  VECTOR_MULTIPLY("vmul", false, true, false),
  VECTOR_ADD("vadd", false, false, true),
  VECTOR_PASS("vpassa", false, false, false),
  MATRIX_FMA("mfma", true, false, true),
  MATRIX_MULTIPLY("mmul", true, false, false);

  private final String mnemonic;
  private final boolean matrix;
  private final boolean readsB;
  private final boolean readsC;

  MauOp(String mnemonic, boolean matrix, boolean readsB, boolean readsC) {
    this.mnemonic = mnemonic;
    this.matrix = matrix;
    this.readsB = readsB;
    this.readsC = readsC;
  }

  /** Returns the form of a decoded operation. */
  public static MauOp of(Step.Mau mau) {
    if (mau.plane() != null) {
      return mau.c() == null ? MATRIX_MULTIPLY : MATRIX_FMA;
    }
    if (mau.b() != null) {
      return mau.c() == null ? VECTOR_MULTIPLY : VECTOR_FMA;
    }
    return mau.c() == null ? VECTOR_PASS : VECTOR_ADD;
  }

  public String mnemonic() {
    return mnemonic;
  }

  public boolean isMatrix() {
    return matrix;
  }

  public boolean readsB() {
    return readsB;
  }

  public boolean readsC() {
    return readsC;
  }

  /** Tells whether it needs the multipliers, which two PEs share for a double. */
  public boolean multiplies() {
    return matrix || readsB;
  }
}
