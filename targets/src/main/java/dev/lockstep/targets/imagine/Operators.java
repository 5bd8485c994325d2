package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.imagine.isa.Opcode;
import java.util.List;

/** The machine's operation for each of the IR's. Truth values are the words 0 and 1. */
final class Operators {
  private Operators() {}

  static Task select(Value value, List<Task> operands, Tasks out) {
    Task first = operands.getFirst();
    return switch (value.op()) {
      case BITCAST -> first;
      case NOT -> out.apply(Opcode.XOR, first, out.constant(1));
      case SELECT ->
          (value.operand(1).is(1) && value.operand(2).is(0))
              ? first
              : out.apply(Opcode.SELECT, operands.get(1), operands.get(2), first);
      default -> {
        Opcode opcode = value.operand(0).type().isFloat() ? real(value.op()) : integer(value.op());
        yield out.apply(opcode, (value.op() == Op.REM || value.op() == Op.UREM) ? 1 : 0, operands);
      }
    };
  }

  private static Opcode real(Op op) {
    return op == Op.CONVERT ? Opcode.FTOI : Opcode.valueOf("F" + op);
  }

  private static Opcode integer(Op op) {
    return switch (op) {
      case CONVERT -> Opcode.ITOF;
      case REM -> Opcode.IDIV;
      case UREM -> Opcode.UDIV;
      case ADD, SUB, MUL, DIV, MIN, MAX, EQ, NE, LT, LE -> Opcode.valueOf("I" + op);
      default -> Opcode.valueOf(op.name());
    };
  }
}
