package dev.lockstep.targets.cpu;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.pass.Shapes;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Writes loads and stores of whole vectors. */
record VectorMemory(Code code, VectorApi api, Lanes lanes, Shapes shapes, VectorWriter writer) {
  /** Writes a load or a store, if the API has a fast form of it. */
  boolean write(Node node, Access place) {
    if (node instanceof Node.Atomic || place.isVolatile() || !code.storage.isDirect(place)) {
      return false;
    }
    Cell element = code.storage.element(place.memory());
    if (shapes.step(place.offset()) == 1 && api.has(element)) {
      write(Bundle.of(node));
      return true;
    }
    if (node instanceof Node.Load load && !element.isNarrow()) {
      code.asLane(() -> {}, () -> gather(load, element));
      deliver(load, element);
      return true;
    }
    return false;
  }

  void write(Bundle bundle) {
    Cell element = code.storage.element(bundle.place().memory());
    writer.scalar(bundle.place().offset());
    if (bundle.leadField() > 0) {
      code.out.loadConstant(bundle.leadField()).isub();
    }
    int index = code.keep(TypeKind.INT);
    code.asLane(
        () -> {},
        bundle.lead() instanceof Node.Load
            ? () -> load(bundle, element, index)
            : () -> store(bundle, element, index));
  }

  /** Takes a load's lanes from the stack, as a vector of some element. */
  private void deliver(Node.Load load, Cell element) {
    Cell cell = load.place().cell();
    if (cell.isNarrow()) {
      api.convert(element, Cell.I32, cell.isUnsigned());
    } else {
      api.bitcast(element, cell);
    }
    lanes.pop(load.result(), cell.type());
  }

  /** Pushes an array, and the index of the nth vector from a first index. */
  private void nth(int array, int index, int vector) {
    code.out.aload(array).iload(index);
    if (vector > 0) {
      code.out.loadConstant(vector * code.lanes).iadd();
    }
  }

  /** Copies a bundle's active lanes between the array and the tile's scratch array. */
  private void edge(Bundle bundle, int index) {
    code.call(
        "edge",
        CD_void,
        bundle.lead(),
        () -> {
          code.out.iload(index).loadConstant(bundle.fields().size());
          writer.active();
          code.scratch(code.storage.element(bundle.place().memory()));
        },
        CD_int,
        CD_int,
        CD_long,
        CD_Object);
  }

  /** Writes code for a bundle whose lanes must all be inside the array. */
  private void whole(Bundle bundle, int index, Runnable access) {
    code.checked(
        access,
        () ->
            code.call(
                "outOfBounds",
                Code.FAILURE,
                bundle.lead(),
                () ->
                    code.out
                        .iload(index)
                        .loadConstant(bundle.fields().size())
                        .loadConstant(code.lanes),
                CD_int,
                CD_int,
                CD_int));
  }

  /** Returns where the code goes if a bundle's vectors are not inside the array. */
  private Label unlessInside(Bundle bundle, int index) {
    Label outside = code.out.newLabel();
    code.out.iload(index).iflt(outside).iload(index);
    code.array(bundle.place().memory())
        .arraylength()
        .loadConstant(code.lanes * bundle.fields().size())
        .isub()
        .if_icmpgt(outside);
    return outside;
  }

  /** Lanes that are off may load what they like, as long as it is there. */
  private void load(Bundle bundle, Cell element, int index) {
    code.array(bundle.place().memory());
    int array = code.keep(TypeKind.REFERENCE);
    if (writer.isMasked()) {
      writer.either(
          unlessInside(bundle, index),
          () -> {},
          () -> {
            edge(bundle, index);
            code.scratch(element).astore(array).iconst_0().istore(index);
          });
    }
    Cell moved = movedAs(bundle, element);
    List<Integer> vectors = new ArrayList<>();
    Runnable loads =
        () ->
            bundle
                .fields()
                .forEach(
                    _ -> {
                      api.load(element, () -> nth(array, index, vectors.size()));
                      api.bitcast(element, moved);
                      vectors.add(code.keep(TypeKind.REFERENCE));
                    });
    if (writer.isMasked()) {
      loads.run();
    } else {
      whole(bundle, index, loads);
    }
    Iterator<Integer> fields = new Shuffles(code, api).toFields(vectors, moved).iterator();
    for (Node field : bundle.fields()) {
      code.out.aload(fields.next());
      deliver((Node.Load) field, moved);
    }
  }

  /** Fields are shuffled as integers. */
  private static Cell movedAs(Bundle bundle, Cell element) {
    return bundle.fields().size() == 1 ? element : Cell.integer(element.bytes());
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

  /**
   * Returns the local variables of the vectors that a bundle stores, in the order of their cells.
   */
  private List<Integer> stored(Bundle bundle, Cell element) {
    Cell moved = movedAs(bundle, element);
    List<Integer> fields = new ArrayList<>();
    for (Node field : bundle.fields()) {
      Node.Store store = (Node.Store) field;
      lanes.push(store.value());
      if (element.isNarrow()) {
        api.convert(Cell.I32, element, false);
      } else {
        api.bitcast(store.place().cell(), moved);
      }
      fields.add(code.keep(TypeKind.REFERENCE));
    }
    return new Shuffles(code, api).toRecords(fields, moved);
  }

  private void store(Bundle bundle, Cell element, int index) {
    List<Integer> vectors = stored(bundle, element);
    code.array(bundle.place().memory());
    int array = code.keep(TypeKind.REFERENCE);
    Runnable all =
        () ->
            whole(
                bundle,
                index,
                () -> storeAll(vectors, movedAs(bundle, element), element, array, index));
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
                    ? () -> writer.laneByLane(bundle.lead())
                    : () -> storeSome(bundle, element, index, vectors)));
  }

  private void storeAll(List<Integer> vectors, Cell moved, Cell element, int array, int index) {
    for (int i = 0; i < vectors.size(); i++) {
      code.out.aload(vectors.get(i));
      api.bitcast(moved, element);
      nth(array, index, i);
      api.store(element);
    }
  }

  private void storeSome(Bundle bundle, Cell element, int index, List<Integer> vectors) {
    Runnable throughScratch =
        () -> {
          code.scratch(element).iconst_0();
          int start = code.keep(TypeKind.INT);
          storeAll(
              vectors, movedAs(bundle, element), element, code.keep(TypeKind.REFERENCE), start);
          edge(bundle, index);
        };
    if (vectors.size() > 1) {
      throughScratch.run();
      return;
    }
    writer.either(
        unlessInside(bundle, index),
        () -> {
          code.out.aload(vectors.getFirst());
          code.array(bundle.place().memory()).iload(index);
          api.maskOfBits(element, writer::active);
          api.store(element, VectorApi.MASK);
        },
        throughScratch);
  }
}
