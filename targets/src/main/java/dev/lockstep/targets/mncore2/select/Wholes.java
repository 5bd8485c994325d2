package dev.lockstep.targets.mncore2.select;

import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Precision;
import org.jspecify.annotations.Nullable;

/** Selects the instructions for operations on integers. */
final class Wholes {
  /**
   * A product by a constant with this many digits takes as many shifts as the way through floats.
   */
  private static final int FEW_DIGITS = 2;

  private final Translation in;
  private final Net net;
  private final Rotations rotations;

  Wholes(Translation in) {
    this.in = in;
    net = in.net;
    rotations = new Rotations(in::isSource);
  }

  /** Returns a term whose lower word is that of a value, whatever the upper one is. */
  Term lowWord(Value value) {
    if (in.is(value, Op.MUL) && value.operand(1).isConstant()) {
      return new Integers(net, Precision.SINGLE)
          .multiply(
              lowWord(value.operand(0)),
              Range.of(Type.I32),
              Type.I32.wrap(value.operand(1).bits()));
    }
    boolean resized = in.is(value, Op.CONVERT) || in.is(value, Op.ZERO_EXTEND);
    return (resized && value.operand(0).type().isInteger())
        ? lowWord(value.operand(0))
        : in.term(value);
  }

  Term operation(Value value) {
    Term rotated = rotated(value);
    if (rotated != null) {
      return rotated;
    }
    Precision precision = Translation.precision(value);
    Value a = value.operand(0);
    Value b = value.inputs().getLast();
    Integers integers = new Integers(net, precision);
    return switch (value.op()) {
      case ADD, SUB, AND, OR, XOR, MIN, MAX ->
          net.alu(AluOp.valueOf(value.op().name()), precision, in.term(a), in.term(b));
      case OFFSET -> net.alu(AluOp.ADD, precision, in.term(a), in.term(b));
      case SHL -> net.alu(AluOp.SHIFT_LEFT, precision, in.term(a), count(b));
      case SHR -> net.unsigned(AluOp.SHIFT_RIGHT, precision, in.term(a), count(b));
      case SAR -> net.alu(AluOp.SHIFT_RIGHT, precision, in.term(a), count(b));
      case MUL -> product(value, integers);
      case DIV, UDIV, REM, UREM -> division(value, integers);
      case CLZ -> integers.leadingZeros(in.term(a), a.range());
      case POPCOUNT -> integers.countOnes(in.term(a));
      default -> throw new IllegalArgumentException(value + " is neither read nor computed");
    };
  }

  private @Nullable Term rotated(Value value) {
    boolean joins = value.op() == Op.OR || value.op() == Op.XOR || value.op() == Op.ADD;
    Rotations.Route route = joins ? rotations.route(value) : null;
    if (route == null) {
      return null;
    }
    Term term = in.term(route.source());
    for (Rotations.Turn turn : route.turns()) {
      term = net.alu(AluOp.ROTATE_LEFT, turn.lanes(), term, net.count(turn.lanes(), turn.count()));
    }
    return term;
  }

  /** The ALU reads one more bit of a count than the IR does. */
  private Term count(Value count) {
    Precision precision = Translation.precision(count);
    int most = precision.bits() - 1;
    if (count.isConstant()) {
      return net.count(precision, (int) count.bits() & most);
    }
    return count.range().isWithin(0, most)
        ? in.term(count)
        : net.alu(AluOp.AND, precision, in.term(count), most);
  }

  private Term product(Value value, Integers integers) {
    Value a = value.operand(0);
    Value b = value.operand(1);
    if (!b.isConstant()) {
      return integers.multiply(in.term(a), a.range(), in.term(b), b.range());
    }
    Range exact = a.range().exact(Op.MUL, b.range());
    if (value.type() == Type.I32
        && integers.digits(b.bits()) > FEW_DIGITS
        && exact != null
        && integers.fitsCarrier(exact)
        && SmallIntegers.canMultiplyBy(b.bits())
        && in.choices.allow("multiply in floats")) {
      return new SmallIntegers(net, in.term(a), a.range()).times(b.bits());
    }
    return integers.multiply(in.term(a), a.range(), b.bits());
  }

  private Term division(Value value, Integers integers) {
    Value a = value.operand(0);
    Value b = value.operand(1);
    boolean isQuotient = value.op() == Op.DIV || value.op() == Op.UDIV;
    if (SmallIntegers.canDivide(value)) {
      SmallIntegers small = new SmallIntegers(net, in.term(a), a.range());
      Term found = isQuotient ? small.quotient(b.bits()) : small.remainder(b.bits());
      if (found != null) {
        return found;
      }
    }
    boolean signed = value.op() == Op.DIV || value.op() == Op.REM;
    Integers.Division both = integers.divide(in.term(a), a.range(), in.term(b), b.range(), signed);
    return isQuotient ? both.quotient() : both.remainder();
  }
}
