package dev.lockstep.mncore2.isa;

import java.util.List;

/** The lane types of an operation, in the order of their codes. */
public enum Precision {
  DOUBLE('d', 'l', 64),
  SINGLE('f', 'i', 32),
  HALF('h', 's', 16),
  /** A single whose block form keeps 18 bits. Only the matrix unit and {@code bfn} have it. */
  PSEUDO_SINGLE('g', '?', 32);

  public static final List<Precision> ALL = List.of(values());

  /** The precisions that every unit has. */
  public static final List<Precision> PLAIN = List.of(DOUBLE, SINGLE, HALF);

  private final char floatLetter;
  private final char integerLetter;
  private final int bits;

  Precision(char floatLetter, char integerLetter, int bits) {
    this.floatLetter = floatLetter;
    this.integerLetter = integerLetter;
    this.bits = bits;
  }

  public char floatLetter() {
    return floatLetter;
  }

  public char integerLetter() {
    return integerLetter;
  }

  public int bits() {
    return bits;
  }

  /** Returns the rows, and the columns, of a matrix of this precision. */
  public int matrixSize() {
    return Chip.PES_PER_MAB * Long.SIZE / bits;
  }
}
