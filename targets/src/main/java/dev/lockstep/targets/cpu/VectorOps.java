package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Shapes;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The Vector API's form of each operation. */
record VectorOps(Code code, VectorApi api, Lanes lanes, Shapes shapes, ScalarWriter scalars) {
  /** The operators whose names are not ours. */
  private static final Map<Op, String> NAMES =
      Map.of(
          Op.SHL,
          "LSHL",
          Op.SHR,
          "LSHR",
          Op.SAR,
          "ASHR",
          Op.MAD,
          "FMA",
          Op.CLZ,
          "LEADING_ZEROS_COUNT",
          Op.POPCOUNT,
          "BIT_COUNT");

  private static final List<String> KINDS = List.of("", "Unary", "Binary", "Ternary");

  /** Writes any operation but a division of integers. */
  void write(Value value) {
    Type from = value.inputs().getLast().type();
    if (from == Type.BOOL) {
      logic(value);
      return;
    }
    Cell element = Cell.of(from);
    lanes.push(value.op() == Op.SELECT ? value.operand(2) : value.operand(0));
    switch (value.op()) {
      case SELECT -> {
        lanes.push(value.operand(1));
        lanes.push(value.operand(0), from);
        api.call(element, "blend", VectorApi.VECTOR, VectorApi.MASK);
      }
      case CONVERT, ZERO_EXTEND ->
          api.convert(element, Cell.of(value.type()), value.op() == Op.ZERO_EXTEND);
      case BITCAST -> api.bitcast(element, Cell.of(value.type()));
      case EQ, NE, LT, LE, ULT, ULE -> {
        ClassDesc comparison = api.operator("Comparison", value.op().name());
        lanes.push(value.operand(1));
        code.out.invokevirtual(
            VectorApi.vectorOf(element),
            "compare",
            MethodTypeDesc.of(VectorApi.MASK, comparison, VectorApi.VECTOR));
      }
      default -> lanewise(value, element);
    }
    lanes.pop(value, value.type() == Type.BOOL ? from : value.type());
  }

  private void lanewise(Value value, Cell element) {
    Op op = value.op();
    Value last = value.inputs().getLast();
    ClassDesc number = Code.kind(element).upperBound();
    if (op == Op.MUL
        && value.type().isInteger()
        && last.isConstant()
        && Long.bitCount(last.bits()) == 1) {
      ClassDesc binary = api.operator("Binary", "LSHL");
      code.out
          .loadConstant(Long.numberOfTrailingZeros(last.bits()))
          .conversion(TypeKind.INT, Code.kind(element));
      api.call(element, "lanewise", binary, number);
      return;
    }
    List<ClassDesc> types =
        new ArrayList<>(
            List.of(api.operator(KINDS.get(op.arity()), NAMES.getOrDefault(op, op.name()))));
    if (ScalarOps.isShift(op) && shapes.isUniform(last)) {
      scalars.scalar(last);
      types.add(number);
    }
    for (int i = types.size(); i < op.arity(); i++) {
      lanes.push(value.operand(i));
      types.add(VectorApi.VECTOR);
    }
    api.call(element, "lanewise", types.toArray(ClassDesc[]::new));
  }

  /** Masks stay masks, and anything else is done on bits. */
  private void logic(Value value) {
    boolean onMasks = value.inputs().stream().allMatch(input -> lanes.formOf(input) != Type.BOOL);
    Type form = onMasks ? lanes.formOf(value.operand(0)) : Type.BOOL;
    value.inputs().forEach(input -> lanes.push(input, form));
    if (onMasks) {
      ClassDesc[] other =
          value.op() == Op.NOT ? new ClassDesc[0] : new ClassDesc[] {VectorApi.MASK};
      api.callOnMask(value.op().name().toLowerCase(Locale.ROOT), VectorApi.MASK, other);
    } else if (value.op() == Op.NOT) {
      code.out.loadConstant(lanes.all()).lxor();
    } else {
      ScalarOps.write(code, value.op(), Type.I64, Type.I64);
    }
    lanes.pop(value, form);
  }
}
