package dev.lockstep.compiler.ir;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The formats of values in memory. */
public enum Cell {
  I8(1, Type.I32),
  U8(1, Type.I32),
  I16(2, Type.I32),
  U16(2, Type.I32),
  I32(4, Type.I32),
  I64(8, Type.I64),
  F32(4, Type.F32),
  F64(8, Type.F64);

  private final int bytes;
  private final Type type;

  Cell(int bytes, Type type) {
    this.bytes = bytes;
    this.type = type;
  }

  /** Returns the cell that holds a whole value. */
  public static Cell of(Type type) {
    return valueOf(type.name());
  }

  /** Returns the signed integer cell of 1, 2, 4 or 8 bytes. */
  public static Cell integer(int bytes) {
    return valueOf("I" + bytes * Byte.SIZE);
  }

  public int bytes() {
    return bytes;
  }

  public Type type() {
    return type;
  }

  /** Tells whether it is an integer that a load must extend. */
  public boolean isNarrow() {
    return type == Type.I32 && this != I32;
  }

  public boolean isUnsigned() {
    return this == U8 || this == U16;
  }

  /** Returns the value that a load gives after a store of {@code value}. */
  public long wrap(long value) {
    int spare = -bytes * Byte.SIZE;
    return isUnsigned() ? (value << spare) >>> spare : (value << spare) >> spare;
  }

  /** Reads a cell at any alignment. */
  public long read(MemorySegment memory, long offset) {
    return wrap(
        switch (bytes) {
          case 1 -> memory.get(ValueLayout.JAVA_BYTE, offset);
          case 2 -> memory.get(ValueLayout.JAVA_SHORT_UNALIGNED, offset);
          case 4 -> memory.get(ValueLayout.JAVA_INT_UNALIGNED, offset);
          default -> memory.get(ValueLayout.JAVA_LONG_UNALIGNED, offset);
        });
  }

  public void write(MemorySegment memory, long offset, long value) {
    switch (bytes) {
      case 1 -> memory.set(ValueLayout.JAVA_BYTE, offset, (byte) value);
      case 2 -> memory.set(ValueLayout.JAVA_SHORT_UNALIGNED, offset, (short) value);
      case 4 -> memory.set(ValueLayout.JAVA_INT_UNALIGNED, offset, (int) value);
      default -> memory.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, value);
    }
  }
}
