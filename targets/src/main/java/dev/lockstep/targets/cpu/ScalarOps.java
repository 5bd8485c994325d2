package dev.lockstep.targets.cpu;

import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The bytecode of each operation on single numbers, whose operands are on the stack. */
final class ScalarOps {
  private static final ClassDesc MATH = ClassDesc.of(Math.class.getName());

  /** The JVM's instructions, without the letter of their type. */
  private static final Map<Op, String> INSTRUCTIONS =
      Map.ofEntries(
          Map.entry(Op.ADD, "ADD"),
          Map.entry(Op.SUB, "SUB"),
          Map.entry(Op.MUL, "MUL"),
          Map.entry(Op.DIV, "DIV"),
          Map.entry(Op.REM, "REM"),
          Map.entry(Op.AND, "AND"),
          Map.entry(Op.OR, "OR"),
          Map.entry(Op.XOR, "XOR"),
          Map.entry(Op.SHL, "SHL"),
          Map.entry(Op.SHR, "USHR"),
          Map.entry(Op.SAR, "SHR"),
          Map.entry(Op.NEG, "NEG"));

  private static final Map<Op, String> OF_MATH =
      Map.of(Op.MIN, "min", Op.MAX, "max", Op.ABS, "abs", Op.FMA, "fma", Op.MAD, "fma");
  private static final Map<Op, String> OF_BOXES =
      Map.of(
          Op.UDIV,
          "divideUnsigned",
          Op.UREM,
          "remainderUnsigned",
          Op.CLZ,
          "numberOfLeadingZeros",
          Op.POPCOUNT,
          "bitCount");

  /**
   * The test that is true after a comparison of the operands gives -1, 0 or 1, and its opposite.
   */
  private static final Map<Op, List<String>> TESTS =
      Map.of(
          Op.EQ,
          List.of("EQ", "NE"),
          Op.NE,
          List.of("NE", "EQ"),
          Op.LT,
          List.of("LT", "GE"),
          Op.LE,
          List.of("LE", "GT"),
          Op.ULT,
          List.of("LT", "GE"),
          Op.ULE,
          List.of("LE", "GT"));

  private ScalarOps() {}

  static boolean isDivision(Value value) {
    return value.type().isInteger()
        && Set.of(Op.DIV, Op.REM, Op.UDIV, Op.UREM).contains(value.op());
  }

  static boolean isShift(Op op) {
    return op == Op.SHL || op == Op.SHR || op == Op.SAR;
  }

  /** Writes any operation but a comparison or a selection. A divisor is not 0. */
  static void write(Code code, Op op, Type from, Type to) {
    CodeBuilder out = code.out;
    TypeKind kind = Code.kind(from);
    ClassDesc number = kind.upperBound();
    ClassDesc[] operands = Collections.nCopies(op.arity(), number).toArray(ClassDesc[]::new);
    if (INSTRUCTIONS.containsKey(op)) {
      out.conversion(kind, isShift(op) ? TypeKind.INT : kind);
      out.with(
          OperatorInstruction.of(Opcode.valueOf(kind.name().charAt(0) + INSTRUCTIONS.get(op))));
    } else if (OF_MATH.containsKey(op)) {
      out.invokestatic(MATH, OF_MATH.get(op), MethodTypeDesc.of(number, operands));
    } else if (OF_BOXES.containsKey(op)) {
      out.invokestatic(
          from == Type.I32 ? CD_Integer : CD_Long,
          OF_BOXES.get(op),
          MethodTypeDesc.of(op.arity() == 1 ? CD_int : number, operands));
      out.conversion(op.arity() == 1 ? TypeKind.INT : kind, kind);
    } else {
      switch (op) {
        case SQRT ->
            out.conversion(kind, TypeKind.DOUBLE)
                .invokestatic(MATH, "sqrt", MethodTypeDesc.of(CD_double, CD_double))
                .conversion(TypeKind.DOUBLE, kind);
        case NOT -> out.iconst_1().ixor();
        case CONVERT -> out.conversion(kind, Code.kind(to));
        case ZERO_EXTEND -> out.i2l().loadConstant(0xffff_ffffL).land();
        case BITCAST -> code.bitcast(from, to);
        default -> throw new IllegalArgumentException(op + " has no scalar form");
      }
    }
  }

  /** Jumps if a comparison has a given truth. */
  static void jump(CodeBuilder out, Op op, Type type, boolean truth, Label target) {
    boolean unsigned = op == Op.ULT || op == Op.ULE;
    ClassDesc number = Code.kind(type).upperBound();
    if (unsigned) {
      out.invokestatic(
          type == Type.I32 ? CD_Integer : CD_Long,
          "compareUnsigned",
          MethodTypeDesc.of(CD_int, number, number));
    } else if (type != Type.I32) {
      out.with(
          OperatorInstruction.of(
              type == Type.I64 ? Opcode.LCMP : type == Type.F32 ? Opcode.FCMPG : Opcode.DCMPG));
    }
    String test = requireNonNull(TESTS.get(op)).get(truth ? 0 : 1);
    out.branch(Opcode.valueOf(((type == Type.I32 && !unsigned) ? "IF_ICMP" : "IF") + test), target);
  }
}
