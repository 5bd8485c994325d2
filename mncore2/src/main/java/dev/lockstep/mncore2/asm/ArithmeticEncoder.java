package dev.lockstep.mncore2.asm;

import dev.lockstep.core.BitField;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Input;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.PeFields;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes the expressions of the ALU, the MAU and the matrix register. */
final class ArithmeticEncoder {
  private static final String ONE_PRECISION = "the MAU and the matrix register share one precision";
  private static final String SHARED_PORT =
      "a matrix write shares the MAU's second input, and must read the same";

  private final WordBuilder word;
  private final OperandEncoder operands;
  private @Nullable Expression immediate;
  private Operand.@Nullable Matrix columns;

  ArithmeticEncoder(WordBuilder word, OperandEncoder operands) {
    this.word = word;
    this.operands = operands;
  }

  void alu(Expression expression, Opcode.Alu opcode) {
    AluOp op = opcode.op();
    word.claim(Resource.ALU, expression.span());
    operands.deliver(Unit.ALU, expression, op.inputs());
    word.set(PeFields.ALU_OP, op.code());
    word.set(PeFields.ALU_PRECISION, opcode.precision().ordinal());
    word.set(PeFields.ALU_UNSIGNED, opcode.unsigned());
    if (op.inputs() >= 1) {
      Operand x = expression.operands().getFirst();
      word.set(PeFields.ALU_X, operands.read(x, "r", true).aluCode());
      word.set(PeFields.ALU_NARROW_X, x.suffix() != 0);
    }
    if (op.inputs() == 2) {
      Operand y = expression.operands().get(1);
      word.set(PeFields.ALU_Y, operands.read(y, "r", false).ordinal());
      word.set(PeFields.ALU_NARROW_Y, y.suffix() != 0);
    }
    if (op == AluOp.IMMEDIATE) {
      immediate = expression;
    } else if (op == AluOp.ZERO) {
      word.set(PeFields.ALU_PRECISION, Precision.HALF.ordinal());
      word.set(PeFields.ALU_UNSIGNED, true);
      word.set(PeFields.ALU_X, Input.PE_ID.aluCode());
      word.set(PeFields.ALU_Y, 0);
    } else if (op == AluOp.FLOOR) {
      word.set(PeFields.ALU_Y, AluOp.FLOOR_SELECTOR);
    } else if (op.isBlockFloat()) {
      boolean half = opcode.precision() == Precision.HALF;
      word.set(
          PeFields.ALU_Y, half ? FloatFormat.HALF.mantissaBits() - (int) expression.argument() : 0);
    }
  }

  void mau(Expression expression, Opcode.Mau opcode) {
    MauOp op = opcode.op();
    Precision precision = opcode.precision();
    word.claim(Resource.MAU, expression.span());
    operands.deliver(Unit.MAU, expression, 1 + (op.multiplies() ? 1 : 0) + (op.readsC() ? 1 : 0));
    word.agree(PeFields.MAU_PRECISION, precision.ordinal(), expression.span(), ONE_PRECISION);
    word.set(PeFields.MAU_ENABLED, true);
    word.set(PeFields.MAU_MATRIX, op.isMatrix());
    word.set(PeFields.MAU_NARROW, opcode.narrow());
    word.set(PeFields.MAU_B_IS_ONE, !op.multiplies());
    word.set(PeFields.MAU_C_IS_ZERO, !op.readsC());
    if (opcode.lowerPes()) {
      word.set(PeFields.MAU_SIDE, true);
    }
    List<Operand> inputs = expression.operands();
    int next = 0;
    if (op.isMatrix()) {
      Operand operand = inputs.get(next++);
      Operand.Matrix matrix = operand.plain(Operand.Matrix.class, "`$lx` or `$ly`");
      if (matrix.index() >= 0) {
        throw operand.error("operand", "a product uses the whole plane, and takes no row");
      }
      usePlane(matrix.plane(), operand.span(), false);
    }
    port(PeFields.MAU_A, inputs.get(next++), factorModifiers(precision));
    if (op.readsB()) {
      port(PeFields.MAU_B, inputs.get(next++), factorModifiers(precision));
    }
    if (op.readsC()) {
      port(PeFields.MAU_C, inputs.get(next), "-e");
    }
  }

  private static String factorModifiers(Precision precision) {
    return precision == Precision.HALF ? "-r" : "-e";
  }

  private void port(PeFields.MauPort port, Operand operand, String modifiers) {
    Input input = operands.read(operand, modifiers, false);
    word.agree(port.source(), input.ordinal(), operand.span(), SHARED_PORT);
    word.agree(port.negate(), operand.negated() ? 1 : 0, operand.span(), SHARED_PORT);
    word.agree(port.convert(), operand.suffix() != 0 ? 1 : 0, operand.span(), SHARED_PORT);
  }

  void matrix(Expression expression, Opcode.Matrix opcode) {
    Precision precision = opcode.precision();
    word.claim(opcode.write() ? Resource.MATRIX_WRITE : Resource.MATRIX_READ, expression.span());
    word.agree(PeFields.MAU_PRECISION, precision.ordinal(), expression.span(), ONE_PRECISION);
    if (opcode.write()) {
      expression.requireOperands(2);
      port(PeFields.MAU_B, expression.operands().getFirst(), factorModifiers(precision));
    } else {
      operands.deliver(Unit.MATRIX_READ, expression, 1);
    }
    Operand operand = expression.operands().get(opcode.write() ? 1 : 0);
    Operand.Matrix matrix = operand.plain(Operand.Matrix.class, "a matrix operand such as `$lx0`");
    if (matrix.index() < 0) {
      throw operand.error("operand", "the first row or column is missing, as in `$lx0`");
    }
    if (matrix.doubleWidth() && precision != Precision.HALF) {
      throw operand.error("operand", "only halves move two rows or columns at a time");
    }
    if (opcode.write()) {
      usePlane(matrix.plane(), operand.span(), true);
      word.set(PeFields.MATRIX_WRITE, true);
      word.set(PeFields.MATRIX_INDEX, matrix.index());
      if (matrix.doubleWidth()) {
        word.set(PeFields.MAU_SIDE, true);
      }
      return;
    }
    if (precision == Precision.HALF && !matrix.doubleWidth()) {
      throw operand.error("operand", "halves are read two columns at a time, as in `$llx0`");
    }
    operand.aligned(matrix.index(), matrix.doubleWidth() ? 2 : 1);
    word.claim(Resource.of(matrix.plane()), operand.span());
    columns = matrix;
  }

  private void usePlane(Step.Plane plane, Span user, boolean first) {
    word.claim(Resource.of(plane), user);
    word.set(PeFields.MATRIX_PLANES, first == (plane == Step.Plane.X));
  }

  /** Encodes what depends on the other expressions of the step. */
  void finish() {
    if (columns != null) {
      Span product = word.user(Resource.MAU);
      Span write = word.user(Resource.MATRIX_WRITE);
      if (product != null && write != null) {
        throw WordBuilder.conflict(
            write, product, "a step has at most two of MAU arithmetic, a matrix write and a read");
      }
      word.set(write == null ? PeFields.MATRIX_INDEX : PeFields.MATRIX_COLUMN, columns.index());
      word.set(PeFields.MATRIX_PLANES, (write == null) == (columns.plane() == Step.Plane.X));
    }
    if (immediate != null) {
      scatter(immediate);
    }
  }

  private void scatter(Expression imm) {
    PeFields.Port lm0 = PeFields.port(Memory.LM0, false);
    Span user = word.fixedBy(lm0.width());
    if (user != null) {
      throw WordBuilder.conflict(
          user, imm.span(), "an immediate is stored in LM0's fields, so its step cannot use LM0");
    }
    int rest = (int) imm.argument();
    for (BitField part : PeFields.IMMEDIATE) {
      word.set(part, rest >>> -part.width());
      rest <<= part.width();
    }
    for (BitField address : lm0.addresses()) {
      word.set(address, word.get(lm0.addresses().getFirst()));
    }
  }
}
