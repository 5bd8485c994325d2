package dev.lockstep.cli.kernel;

import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Struct;
import dev.lockstep.core.Scalar;
import java.util.ArrayList;
import java.util.List;

/** Where the numbers are in a parameter's type, or in the type that it points to. */
record Layout(int bytes, List<Layout.Slot> slots) {
  /** One number. */
  record Slot(int offset, Basic type) {}

  static Layout of(CType parameter) {
    CType type = parameter instanceof CType.Pointer pointer ? pointer.target().type() : parameter;
    List<Slot> slots = new ArrayList<>();
    addSlots(type, 0, slots);
    return new Layout(Math.max(1, type.bytes()), slots);
  }

  /** As in an initializer, a union stands for its first member. */
  private static void addSlots(CType type, int offset, List<Slot> slots) {
    if (type instanceof Struct struct) {
      struct.fields().stream()
          .limit(struct.isUnion() ? 1 : Long.MAX_VALUE)
          .forEach(field -> addSlots(field.type().type(), offset + field.offset(), slots));
    } else if (type instanceof CType.Array(CType element, int length)) {
      for (int i = 0; i < length; i++) {
        addSlots(element, offset + i * element.bytes(), slots);
      }
    } else if (type instanceof CType.Vector(Basic component, int lanes)) {
      addSlots(new CType.Array(component, lanes), offset, slots);
    } else if (type != Basic.VOID) {
      slots.add(new Slot(offset, type instanceof Basic basic ? basic : Basic.ULONG));
    }
  }

  /** Tells whether an array of it is no array of one kind of number, but only bytes. */
  boolean isOpaque() {
    return slots.stream().map(Slot::type).distinct().count() != 1
        || bytes % slots.getFirst().type().bytes() != 0;
  }

  /** Returns the kind of number in an array of it. */
  Basic number() {
    return isOpaque() ? Basic.UCHAR : slots.getFirst().type();
  }

  Scalar scalar() {
    return number().scalar();
  }

  /** Returns how many numbers one takes in an array, padding included. */
  int width() {
    return bytes / number().bytes();
  }
}
