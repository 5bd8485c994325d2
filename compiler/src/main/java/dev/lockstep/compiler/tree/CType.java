package dev.lockstep.compiler.tree;

import dev.lockstep.compiler.ir.Cell;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type of OpenCL C, without qualifiers. */
public sealed interface CType permits Basic, Struct, CType.Vector, CType.Pointer, CType.Array {
  /** The largest object, in bytes. */
  int MAX_BYTES = 1 << 24;

  /** Returns the size in bytes, or 0 if the type is incomplete. */
  int bytes();

  default int alignment() {
    return bytes();
  }

  /** Returns the number of a vector's components, and 1 for any other type. */
  default int lanes() {
    return 1;
  }

  /** Returns the type of a number or of a vector's components, and null for any other type. */
  default @Nullable Basic component() {
    return null;
  }

  default boolean isArithmetic() {
    return component() != null;
  }

  default boolean isIntegral() {
    Basic component = component();
    return component != null && !component.isFloat();
  }

  /** Tells whether it is one number or a pointer. */
  default boolean isScalar() {
    return this instanceof Pointer || (isArithmetic() && lanes() == 1);
  }

  /** Adds the numbers and pointers that an object at {@code offset} is made of. */
  void addParts(int offset, List<Part> parts);

  default List<Part> parts() {
    List<Part> parts = new ArrayList<>();
    addParts(0, parts);
    return parts;
  }

  /** Returns the format of its first part. */
  Cell cell();

  /** A number or pointer in an object. A value of any type is a list with an entry for each. */
  record Part(int offset, Cell cell) {}

  /** A vector. One of three components takes the room of four. */
  record Vector(Basic component, int lanes) implements CType {
    public static final List<Integer> LENGTHS = List.of(2, 3, 4, 8, 16);

    @Override
    public int bytes() {
      return component.bytes() * (lanes == 3 ? 4 : lanes);
    }

    @Override
    public void addParts(int offset, List<Part> parts) {
      new Array(component, lanes).addParts(offset, parts);
    }

    @Override
    public Cell cell() {
      return component.cell();
    }

    @Override
    public String toString() {
      return component.toString() + lanes;
    }
  }

  /** A pointer. */
  record Pointer(Qualified target) implements CType {
    @Override
    public int bytes() {
      return Long.BYTES;
    }

    @Override
    public void addParts(int offset, List<Part> parts) {
      parts.add(new Part(offset, Cell.I64));
    }

    @Override
    public Cell cell() {
      return Cell.I64;
    }

    @Override
    public String toString() {
      return target + " *";
    }
  }

  /** An array, with length 0 while that is unknown. */
  record Array(CType element, int length) implements CType {
    @Override
    public int bytes() {
      return element.bytes() * length;
    }

    @Override
    public int alignment() {
      return element.alignment();
    }

    @Override
    public void addParts(int offset, List<Part> parts) {
      for (int i = 0; i < length; i++) {
        element.addParts(offset + i * element.bytes(), parts);
      }
    }

    @Override
    public Cell cell() {
      return element.cell();
    }

    @Override
    public String toString() {
      return element
          .toString()
          .replaceFirst("(\\[.*)?$", "[" + (length == 0 ? "" : length) + "]$1");
    }
  }
}
