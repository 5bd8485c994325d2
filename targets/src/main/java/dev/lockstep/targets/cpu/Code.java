package dev.lockstep.targets.cpu;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.run.Buffers;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The method of a stage as it is being written: its loops over the tile, its local variables, and
 * its calls to {@link Stage}.
 */
final class Code {
  static final ClassDesc TILE = ClassDesc.of(Tile.class.getName());
  static final ClassDesc STAGE = ClassDesc.of(Stage.class.getName());
  static final ClassDesc FAILURE = ClassDesc.of(RuntimeException.class.getName());

  private static final ClassDesc OUT_OF_BOUNDS =
      ClassDesc.of(IndexOutOfBoundsException.class.getName());
  private static final ClassDesc SEGMENT = ClassDesc.of(MemorySegment.class.getName());
  private static final ClassDesc LAYOUT = ClassDesc.of(ValueLayout.class.getName());
  private static final int TILE_SLOT = 1;
  private static final int FROM_SLOT = 2;
  private static final int TO_SLOT = 3;

  final CodeBuilder out;
  final Storage storage;
  final int lanes;

  /** The local variable of each value that has one number: that of the first lane. */
  final Map<Value, Integer> scalars = new HashMap<>();

  /** Adds to the column on the stack, to give that of the lane which scalar code stands for. */
  Runnable lane = () -> {};

  private final List<Node> sites;
  private final Map<Memory, Integer> arrays = new LinkedHashMap<>();
  private final Map<Memory, Integer> segments = new LinkedHashMap<>();
  private final List<Runnable> handlers = new ArrayList<>();
  private final int x;
  private final int y;

  Code(CodeBuilder out, Storage storage, int lanes, List<Node> sites) {
    this.out = out;
    this.storage = storage;
    this.lanes = lanes;
    this.sites = sites;
    x = out.allocateLocal(TypeKind.INT);
    y = out.allocateLocal(TypeKind.INT);
  }

  static TypeKind kind(Type type) {
    return switch (type) {
      case BOOL, I32 -> TypeKind.INT;
      case I64 -> TypeKind.LONG;
      case F32 -> TypeKind.FLOAT;
      case F64 -> TypeKind.DOUBLE;
    };
  }

  static TypeKind kind(Cell element) {
    return !element.isNarrow()
        ? kind(element.type())
        : element.bytes() == 1 ? TypeKind.BYTE : TypeKind.SHORT;
  }

  static ClassDesc arrayOf(Cell element) {
    return kind(element).upperBound().arrayType();
  }

  /** Moves the top of the stack to a new local variable. */
  int keep(TypeKind kind) {
    int slot = out.allocateLocal(kind);
    out.storeLocal(kind, slot);
    return slot;
  }

  void forEachItem(Kernel stage, Runnable body) {
    Set<Value> leaves = new LinkedHashSet<>();
    Label end = out.newLabel();
    out.iload(FROM_SLOT).iload(TO_SLOT).if_icmpge(end);
    stage.body().walk(node -> prepare(node, leaves));
    leaves.stream()
        .filter(leaf -> !moves(leaf, 0) && !moves(leaf, 1))
        .forEach(leaf -> scalars.put(leaf, leaf(leaf)));
    int rows = fact(Tile.END_ROW).keep(TypeKind.INT);
    int firstColumn = fact(Op.GLOBAL_ID, 0).keep(TypeKind.INT);
    int firstRow = fact(Op.GLOBAL_ID, 1).keep(TypeKind.INT);
    fact(Tile.FIRST_ROW).out.istore(y);
    Label row = out.newBoundLabel();
    leaves.stream().filter(leaf -> moves(leaf, 1)).forEach(leaf -> id(leaf, y, firstRow));
    out.iload(FROM_SLOT).istore(x);
    Label column = out.newBoundLabel();
    leaves.stream().filter(leaf -> moves(leaf, 0)).forEach(leaf -> id(leaf, x, firstColumn));
    body.run();
    out.iinc(x, lanes).iload(x).iload(TO_SLOT).if_icmplt(column);
    out.iinc(y, 1).iload(y).iload(rows).if_icmplt(row);
    out.labelBinding(end).loadConstant(Stage.DONE).ireturn();
    handlers.forEach(Runnable::run);
  }

  /** Writes what follows when a check fails. */
  void fail(Node.Check check) {
    if (check.message().equals(Guess.WRONG)) {
      // Calling the general stage from here would cost the loop all its registers.
      out.iload(y).loadConstant(Stage.COLUMN_BITS).ishl().iload(x).ior().ireturn();
    } else {
      call("failed", FAILURE, check, () -> {});
      out.athrow();
    }
  }

  private void prepare(Node node, Set<Value> leaves) {
    Region.uses(node).stream()
        .filter(value -> value.isLeaf() && !value.isConstant())
        .forEach(leaves::add);
    Access place = node.place();
    if (place != null && storage.isDirect(place) && !arrays.containsKey(place.memory())) {
      field("arrays", CD_Object.arrayType())
          .out
          .loadConstant(place.memory().id())
          .aaload()
          .checkcast(arrayOf(storage.element(place.memory())));
      arrays.put(place.memory(), keep(TypeKind.REFERENCE));
    } else if (place != null && !storage.isDirect(place) && !segments.containsKey(place.memory())) {
      field("arrays", CD_Object.arrayType())
          .out
          .loadConstant(place.memory().id())
          .aaload()
          .invokestatic(
              ClassDesc.of(Buffers.class.getName()),
              "segment",
              MethodTypeDesc.of(SEGMENT, CD_Object));
      segments.put(place.memory(), keep(TypeKind.REFERENCE));
    }
  }

  private static boolean moves(Value leaf, int axis) {
    return (leaf.op() == Op.GLOBAL_ID || leaf.op() == Op.LOCAL_ID) && leaf.number() == axis;
  }

  private void id(Value leaf, int local, int origin) {
    if (leaf.op() == Op.GLOBAL_ID) {
      out.iload(local).iload(origin).iadd();
    }
    scalars.put(leaf, leaf.op() == Op.GLOBAL_ID ? keep(TypeKind.INT) : local);
  }

  private int leaf(Value leaf) {
    if (leaf.op() == Op.ARGUMENT) {
      field("numbers", CD_long.arrayType()).out.loadConstant(leaf.number()).laload();
      fromBits(leaf.type());
    } else if (leaf.op() == Op.GLOBAL_ID) {
      fact(Op.GLOBAL_ID, leaf.number()).fact(Op.LOCAL_ID, leaf.number()).out.iadd();
    } else {
      fact(leaf.op(), leaf.number());
    }
    return keep(kind(leaf.type()));
  }

  private Code field(String name, ClassDesc type) {
    out.aload(TILE_SLOT).getfield(TILE, name, type);
    return this;
  }

  private Code fact(Op op, int number) {
    return fact(Tile.fact(op, number));
  }

  private Code fact(int place) {
    field("facts", CD_int.arrayType()).out.loadConstant(place).iaload();
    return this;
  }

  CodeBuilder array(Memory memory) {
    return out.aload(requireNonNull(arrays.get(memory)));
  }

  /**
   * Pushes where a cell is that is not an element of its array: the array's bytes, the cell's
   * layout and its offset.
   */
  void inSegment(Access place, int index) {
    String name =
        "JAVA_" + kind(place.cell()).name() + (place.cell().bytes() == 1 ? "" : "_UNALIGNED");
    out.aload(requireNonNull(segments.get(place.memory())))
        .getstatic(LAYOUT, name, layout(place.cell()));
    out.iload(index).i2l().loadConstant((long) place.unit()).lmul();
  }

  private static ClassDesc layout(Cell cell) {
    return LAYOUT.nested("Of" + capitalized(cell));
  }

  /** Returns the name of a cell's type in the JVM as the names of classes have it. */
  static String capitalized(Cell cell) {
    String name = kind(cell).name();
    return name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT);
  }

  /** Loads or stores a cell in an array, or in a segment. */
  void transfer(Cell cell, boolean inArray, boolean stores) {
    ClassDesc number = kind(cell).upperBound();
    if (inArray && stores) {
      out.arrayStore(kind(cell));
    } else if (inArray) {
      out.arrayLoad(kind(cell));
    } else if (stores) {
      out.conversion(kind(cell.type()), kind(cell))
          .invokeinterface(
              SEGMENT, "set", MethodTypeDesc.of(CD_void, layout(cell), CD_long, number));
    } else {
      out.invokeinterface(SEGMENT, "get", MethodTypeDesc.of(number, layout(cell), CD_long));
    }
  }

  /** Pushes the tile's array for lanes on their way. */
  CodeBuilder scratch(Cell element) {
    return field("scratch", CD_Object.arrayType())
        .out
        .loadConstant(element.ordinal())
        .aaload()
        .checkcast(arrayOf(element));
  }

  /** Turns a long, as {@link Type} holds values, into a value of the JVM. */
  void fromBits(Type type) {
    out.conversion(TypeKind.LONG, kind(type.integer()));
    bitcast(type.integer(), type);
  }

  void toBits(Type type) {
    bitcast(type, type.integer());
    out.conversion(kind(type.integer()), TypeKind.LONG);
  }

  void bitcast(Type from, Type to) {
    if (from.isFloat() != to.isFloat()) {
      boolean single = from.bits() == Integer.SIZE;
      String name =
          from.isFloat()
              ? (single ? "floatToRawIntBits" : "doubleToRawLongBits")
              : (single ? "intBitsToFloat" : "longBitsToDouble");
      out.invokestatic(
          single ? CD_Float : CD_Double,
          name,
          MethodTypeDesc.of(kind(to).upperBound(), kind(from).upperBound()));
    }
  }

  /**
   * Calls a method of {@link Stage} for a node; {@code rest} pushes the arguments after the
   * work-item.
   */
  void call(String name, ClassDesc result, Node node, Runnable rest, ClassDesc... restTypes) {
    sites.add(node);
    out.aload(0).aload(TILE_SLOT).loadConstant(sites.size() - 1).iload(x);
    lane.run();
    out.iload(y);
    rest.run();
    out.invokevirtual(
        STAGE,
        name,
        MethodTypeDesc.of(result, TILE, CD_int, CD_int, CD_int).insertParameterTypes(4, restTypes));
  }

  /** Runs an action with {@link #lane} set. */
  void asLane(Runnable other, Runnable action) {
    Runnable before = lane;
    lane = other;
    action.run();
    lane = before;
  }

  /**
   * Leaves the checking of an access to the JVM. If that fails, {@code failure} pushes what to
   * throw.
   */
  void checked(Runnable access, Runnable failure) {
    Label start = out.newBoundLabel();
    access.run();
    Label handler = out.newLabel();
    out.exceptionCatch(start, out.newBoundLabel(), handler, OUT_OF_BOUNDS);
    Runnable current = lane;
    handlers.add(
        () -> {
          out.labelBinding(handler).pop();
          asLane(current, failure);
          out.athrow();
        });
  }
}
