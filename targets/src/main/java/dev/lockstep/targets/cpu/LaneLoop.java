package dev.lockstep.targets.cpu;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Shapes;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs a node's scalar code for each active lane of a vector, with its inputs and its results in
 * arrays.
 */
record LaneLoop(Code code, VectorApi api, Lanes lanes, Shapes shapes, VectorWriter writer) {
  /**
   * Where the lanes of a value are: from {@code start} in an array, or for a condition in the bits
   * of a long.
   */
  private record Spill(int slot, int start) {}

  void write(Node node, ScalarWriter scalar) {
    CodeBuilder out = code.out;
    List<Value> inputs =
        Region.imports(node).stream().filter(value -> !shapes.isUniform(value)).distinct().toList();
    Map<Value, Spill> spills = new HashMap<>();
    inputs.stream()
        .filter(shapes::isVarying)
        .forEach(input -> spills.put(input, spill(input, spills.size())));
    node.results().forEach(result -> spills.put(result, room(result, spills.size())));
    writer.active();
    int waiting = code.keep(TypeKind.LONG);
    out.iconst_0();
    int lane = code.keep(TypeKind.INT);
    Label top = out.newBoundLabel();
    if (writer.isMasked()) {
      out.iconst_0();
      writer.firstOf(waiting).run();
      out.istore(lane);
    }
    Map<Value, Integer> firstLanes = new HashMap<>(code.scalars);
    inputs.forEach(input -> read(input, spills.get(input), lane));
    code.asLane(() -> out.iload(lane).iadd(), () -> scalar.node(node));
    node.results().forEach(result -> write(result, requireNonNull(spills.get(result)), lane));
    code.scalars.clear();
    code.scalars.putAll(firstLanes);
    if (writer.isMasked()) {
      out.lload(waiting)
          .dup2()
          .lconst_1()
          .lsub()
          .land()
          .dup2()
          .lstore(waiting)
          .lconst_0()
          .lcmp()
          .ifne(top);
    } else {
      out.iinc(lane, 1).iload(lane).loadConstant(code.lanes).if_icmplt(top);
    }
    node.results().forEach(result -> collect(result, requireNonNull(spills.get(result))));
  }

  private Spill room(Value value, int nth) {
    if (value.type() == Type.BOOL) {
      code.out.lconst_0();
    } else if (nth < Tile.SCRATCH_VECTORS) {
      code.scratch(Cell.of(value.type()));
    } else {
      code.out.loadConstant(code.lanes).newarray(Code.kind(value.type()));
    }
    return new Spill(
        code.keep(Lanes.kind(value.type())), nth < Tile.SCRATCH_VECTORS ? nth * code.lanes : 0);
  }

  private Spill spill(Value input, int nth) {
    Spill spill = room(input, nth);
    lanes.push(input);
    if (input.type() == Type.BOOL) {
      code.out.lstore(spill.slot());
    } else {
      code.out.aload(spill.slot()).loadConstant(spill.start());
      api.store(Cell.of(input.type()));
    }
    return spill;
  }

  private void read(Value input, @Nullable Spill spill, int lane) {
    CodeBuilder out = code.out;
    if (spill == null) {
      writer.scalar(input);
      out.iload(lane).loadConstant((int) shapes.step(input)).imul().iadd();
    } else if (input.type() == Type.BOOL) {
      out.lload(spill.slot()).l2i().iload(lane).ishr().iconst_1().iand();
    } else {
      out.aload(spill.slot())
          .iload(lane)
          .loadConstant(spill.start())
          .iadd()
          .arrayLoad(Code.kind(input.type()));
    }
    code.scalars.put(input, code.keep(Code.kind(input.type())));
  }

  private void write(Value result, Spill spill, int lane) {
    CodeBuilder out = code.out;
    if (result.type() == Type.BOOL) {
      writer.scalar(result);
      out.iload(lane).ishl().i2l().lload(spill.slot()).lor().lstore(spill.slot());
    } else {
      out.aload(spill.slot()).iload(lane).loadConstant(spill.start()).iadd();
      writer.scalar(result);
      out.arrayStore(Code.kind(result.type()));
    }
  }

  private void collect(Value result, Spill spill) {
    if (result.type() == Type.BOOL) {
      code.out.lload(spill.slot());
    } else {
      api.load(
          Cell.of(result.type()), () -> code.out.aload(spill.slot()).loadConstant(spill.start()));
    }
    lanes.pop(result, result.type());
  }
}
