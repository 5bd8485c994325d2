package dev.lockstep.compiler.tree;

import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.core.Scalar;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The types that have no parts, in the order of their rank. */
public enum Basic implements CType {
  VOID(Cell.U8, Scalar.UINT8),
  BOOL(Cell.U8, Scalar.UINT8),
  CHAR(Cell.I8, Scalar.INT8),
  UCHAR(Cell.U8, Scalar.UINT8),
  SHORT(Cell.I16, Scalar.INT16),
  USHORT(Cell.U16, Scalar.UINT16),
  INT(Cell.I32, Scalar.INT32),
  UINT(Cell.I32, Scalar.UINT32),
  LONG(Cell.I64, Scalar.INT64),
  ULONG(Cell.I64, Scalar.UINT64),
  /** A format of storage only. */
  HALF(Cell.U16, Scalar.FLOAT16),
  FLOAT(Cell.F32, Scalar.FLOAT32),
  DOUBLE(Cell.F64, Scalar.FLOAT64);

  private final Cell cell;
  private final Scalar scalar;

  Basic(Cell cell, Scalar scalar) {
    this.cell = cell;
    this.scalar = scalar;
  }

  public static Basic integer(int bytes, boolean signed) {
    return values()[CHAR.ordinal() + 2 * Integer.numberOfTrailingZeros(bytes) + (signed ? 0 : 1)];
  }

  @Override
  public int bytes() {
    return this == VOID ? 0 : cell.bytes();
  }

  @Override
  public @Nullable Basic component() {
    return this == VOID ? null : this;
  }

  @Override
  public void addParts(int offset, List<Part> parts) {
    if (this != VOID) {
      parts.add(new Part(offset, cell));
    }
  }

  @Override
  public Cell cell() {
    return cell;
  }

  public Scalar scalar() {
    return scalar;
  }

  public boolean isFloat() {
    return scalar.isFloat();
  }

  public boolean isUnsigned() {
    return !isFloat() && !scalar.isSigned();
  }

  /** Returns the type of higher rank. */
  public Basic max(Basic other) {
    return compareTo(other) >= 0 ? this : other;
  }

  /** Returns a vector of it, or itself for one lane. */
  public CType times(int lanes) {
    return lanes == 1 ? this : new Vector(this, lanes);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
