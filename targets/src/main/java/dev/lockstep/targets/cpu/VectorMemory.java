package dev.lockstep.targets.cpu;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.pass.Shapes;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;

/** Writes loads and stores of whole vectors. */
record VectorMemory(Code code, VectorApi api, Lanes lanes, Shapes shapes, VectorWriter writer) {
  /** Writes a load or a store, if the API has a fast form of it. */
  boolean write(Node node, Access place) {
    if (node instanceof Node.Atomic || place.isVolatile() || !code.storage.isDirect(place)) {
      return false;
    }
    Cell element = code.storage.element(place.memory());
    boolean inOrder = shapes.step(place.offset()) == 1 && api.has(element);
    if (node instanceof Node.Load load && (inOrder || !element.isNarrow())) {
      code.asLane(() -> {}, () -> load(load, element, inOrder));
      return true;
    }
    if (node instanceof Node.Store store && inOrder) {
      code.asLane(() -> {}, () -> store(store, element));
      return true;
    }
    return false;
  }

  private void load(Node.Load load, Cell element, boolean inOrder) {
    Cell cell = load.place().cell();
    if (inOrder) {
      loadInOrder(load, element);
    } else {
      gather(load, element);
    }
    if (cell.isNarrow()) {
      api.convert(element, Cell.I32, cell.isUnsigned());
    } else {
      api.bitcast(element, cell);
    }
    lanes.pop(load.result(), cell.type());
  }

  private int index(Access place) {
    writer.scalar(place.offset());
    return code.keep(TypeKind.INT);
  }

  private void whole(Node node, int index, Runnable access) {
    code.checked(
        access,
        () ->
            code.call(
                "outOfBounds",
                Code.FAILURE,
                node,
                () -> code.out.iload(index).loadConstant(code.lanes),
                CD_int,
                CD_int));
  }

  /** Returns where the code goes if a whole vector from an index is not inside the array. */
  private Label unlessInside(Access place, int index) {
    Label outside = code.out.newLabel();
    code.out.iload(index).iflt(outside).iload(index);
    code.array(place.memory()).arraylength().loadConstant(code.lanes).isub().if_icmpgt(outside);
    return outside;
  }

  private void edge(Node node, int index, Cell element) {
    code.call(
        "edge",
        CD_void,
        node,
        () -> {
          code.out.iload(index);
          writer.active();
          code.scratch(element);
        },
        CD_int,
        CD_long,
        CD_Object);
  }

  /** Lanes that are off may load what they like, as long as it is there. */
  private void loadInOrder(Node.Load load, Cell element) {
    Memory memory = load.place().memory();
    int index = index(load.place());
    if (!writer.isMasked()) {
      whole(load, index, () -> api.load(element, () -> code.array(memory).iload(index)));
      return;
    }
    int array = code.out.allocateLocal(TypeKind.REFERENCE);
    writer.either(
        unlessInside(load.place(), index),
        () -> code.array(memory).astore(array),
        () -> {
          edge(load, index, element);
          code.scratch(element).astore(array).iconst_0().istore(index);
        });
    api.load(element, () -> code.out.aload(array).iload(index));
  }

  private void gather(Node.Load load, Cell element) {
    CodeBuilder out = code.out;
    if (writer.isMasked()) {
      api.make(Cell.I32, "zero", () -> {});
    }
    lanes.push(load.place().offset());
    if (writer.isMasked()) {
      api.maskOfBits(Cell.I32, writer::active);
      api.call(Cell.I32, "blend", VectorApi.VECTOR, VectorApi.MASK);
    }
    code.scratch(Cell.I32);
    int indices = code.keep(TypeKind.REFERENCE);
    out.aload(indices).iconst_0();
    api.store(Cell.I32);
    writer.active();
    int active = code.keep(TypeKind.LONG);
    code.checked(
        () ->
            api.make(
                element,
                "fromArray",
                () -> code.array(load.place().memory()).iconst_0().aload(indices).iconst_0(),
                Code.arrayOf(element),
                CD_int,
                CD_int.arrayType(),
                CD_int),
        () ->
            code.call(
                "strayLane",
                Code.FAILURE,
                load,
                () -> out.aload(indices).lload(active),
                CD_int.arrayType(),
                CD_long));
  }

  private void store(Node.Store store, Cell element) {
    int index = index(store.place());
    lanes.push(store.value());
    if (element.isNarrow()) {
      api.convert(Cell.I32, element, false);
    } else {
      api.bitcast(store.place().cell(), element);
    }
    int vector = code.keep(TypeKind.REFERENCE);
    Runnable all =
        () -> {
          code.out.aload(vector);
          code.array(store.place().memory()).iload(index);
          whole(store, index, () -> api.store(element));
        };
    if (!writer.isMasked()) {
      all.run();
      return;
    }
    Label partial = code.out.newLabel();
    writer.active();
    code.out.loadConstant(lanes.all()).lcmp().ifne(partial);
    // Few machines store only some of the bytes or shorts of a vector.
    writer.either(
        partial,
        all,
        () ->
            lanes.apart(
                element.isNarrow()
                    ? () -> writer.laneByLane(store)
                    : () -> storeSome(store, element, index, vector)));
  }

  private void storeSome(Node.Store store, Cell element, int index, int vector) {
    writer.either(
        unlessInside(store.place(), index),
        () -> {
          code.out.aload(vector);
          code.array(store.place().memory()).iload(index);
          api.maskOfBits(element, writer::active);
          api.store(element, VectorApi.MASK);
        },
        () -> {
          code.out.aload(vector);
          code.scratch(element).iconst_0();
          api.store(element);
          edge(store, index, element);
        });
  }
}
