package dev.lockstep.targets.mncore2.select;

import static dev.lockstep.targets.mncore2.select.Net.plus;

import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.arith.FloatFormat;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Precision;
import java.util.HashMap;
import java.util.Map;

/** Turns truth values into masks, from the flags that operations give anyway where it can. */
final class Conditions {
  /** So many steps from its least value, an integer is compared by counting down. */
  private static final int MOST_COUNTED = 8;

  /** Beyond this size, the difference between a constant and another float cannot vanish. */
  private static final double TINY = 0x1p-60;

  private final Translation in;
  private final Net net;
  private final Map<Wish, Condition> made = new HashMap<>();

  /** A mask that is on where something holds, or with {@code inverted} where it does not. */
  record Condition(Term mask, boolean inverted) {
    Condition not() {
      return new Condition(mask, !inverted);
    }
  }

  private record Wish(Value value, boolean onTrue) {}

  Conditions(Translation in) {
    this.in = in;
    net = in.net;
  }

  /** Returns all ones where a value is true, and zeros elsewhere. */
  Term word(Value value) {
    Condition condition = of(value, true);
    return condition.inverted()
        ? net.merge(condition.mask(), net.zero(), net.ones())
        : net.word(condition.mask());
  }

  /** Returns a mask, which is on for the truth that is asked for if that costs no more. */
  Condition of(Value value, boolean onTrue) {
    Wish wish = new Wish(value, onTrue);
    Condition condition = made.get(wish);
    if (condition == null) {
      condition = net.within(value, () -> translate(value, onTrue));
      made.put(wish, condition);
    }
    return condition;
  }

  private static Condition on(Term mask) {
    return new Condition(mask, false);
  }

  private Term exactly(Value value, boolean truth) {
    Condition condition = of(value, truth);
    return condition.inverted() == truth ? net.opposite(condition.mask()) : condition.mask();
  }

  private Condition translate(Value value, boolean onTrue) {
    if (in.isSource(value)) {
      return zero(Precision.SINGLE, in.term(value), !onTrue).not();
    }
    if (value.isConstant()) {
      return on(value.is(1) ? net.ones() : net.zero());
    }
    Value a = value.operand(0);
    Value b = value.inputs().getLast();
    return switch (value.op()) {
      case NOT -> of(a, !onTrue).not();
      case AND -> on(net.both(exactly(a, true), exactly(b, true)));
      case OR -> on(net.both(exactly(a, false), exactly(b, false))).not();
      case XOR ->
          zero(Precision.SINGLE, net.alu(AluOp.XOR, Precision.SINGLE, word(a), word(b)), true)
              .not();
      case EQ -> equal(a, b, onTrue);
      case NE -> equal(a, b, !onTrue).not();
      case LE, ULE -> atLeast(b, a, value.op() == Op.ULE, onTrue);
      default -> atLeast(a, b, value.op() == Op.ULT, !onTrue).not();
    };
  }

  private Condition zero(Precision precision, Term term, boolean onTrue) {
    return onTrue ? on(net.isZero(precision, term)) : on(net.isNotZero(precision, term)).not();
  }

  private Condition equal(Value a, Value b, boolean onTrue) {
    Precision precision = Translation.precision(a);
    if (a.type().isFloat()) {
      return on(a == b ? net.ones() : net.both(floatAtLeast(a, b), floatAtLeast(b, a)));
    }
    if (b.is(0) && (in.is(a, Op.REM) || in.is(a, Op.UREM)) && SmallIntegers.canDivide(a)) {
      Value x = a.operand(0);
      Term fraction =
          new SmallIntegers(net, in.term(x), x.range())
              .zeroForMultiples(a.operand(1).bits(), 2 + in.choices.pick("fraction bits", 3));
      if (fraction != null) {
        return on(net.isZero(precision, fraction));
      }
    }
    Term difference = net.alu(AluOp.XOR, precision, in.term(a), in.term(b));
    return zero(precision, difference, onTrue || !b.is(0));
  }

  private Condition atLeast(Value a, Value b, boolean unsigned, boolean onTrue) {
    if (a.type().isFloat()) {
      return on(floatAtLeast(a, b));
    }
    Precision precision = Translation.precision(a);
    if (!unsigned && a.isConstant() != b.isConstant()) {
      // A comparison that is not decided cannot have the type's last value for its constant.
      return b.isConstant()
          ? atLeast(a, b.bits(), onTrue)
          : atLeast(b, a.bits() + 1, !onTrue).not();
    }
    return on(net.flags(net.operation(AluOp.MAX, precision, unsigned, in.term(a), in.term(b))));
  }

  private Condition atLeast(Value value, long least, boolean onTrue) {
    Precision precision = Translation.precision(value);
    Term x = in.term(value);
    if (least == 0) {
      Term test = net.operation(AluOp.RELU, precision, false, x, x);
      // As a float, an integer has its own sign unless the exponent's field is 0 and the sign set.
      long lastZero = -1L << (precision.bits() - 1) | FloatFormat.of(precision).mantissa(-1);
      Term onMau = net.vector(MauOp.VECTOR_PASS, precision, false, plus(x));
      return on(net.flags(value.range().low() > lastZero ? net.either(onMau, test) : test));
    }
    if (least > 0
        && least <= MOST_COUNTED
        && value.range().isWithin(-MOST_COUNTED, least == 1 ? Long.MAX_VALUE : MOST_COUNTED)
        && in.choices.allow("count down")) {
      for (int step = 1; step < least; step++) {
        x = net.alu(AluOp.DEC, precision, x);
      }
      return on(net.flags(net.operation(AluOp.DEC, precision, false, x)));
    }
    Term limit = net.constant(precision, onTrue ? least : least - 1);
    AluOp op = onTrue ? AluOp.MAX : AluOp.MIN;
    return new Condition(net.flags(net.operation(op, precision, false, x, limit)), !onTrue);
  }

  private Term floatAtLeast(Value a, Value b) {
    Precision precision = Translation.precision(a);
    Term x = in.term(a);
    Term y = in.term(b);
    if (a.is(0) || b.is(0)) {
      Net.Signed other = b.is(0) ? plus(x) : Net.minus(y);
      Term onMau = net.vector(MauOp.VECTOR_PASS, precision, false, other);
      return net.flags(net.either(onMau, net.operation(AluOp.FLOAT_MAX, precision, false, x, y)));
    }
    Term onAlu = net.operation(AluOp.FLOAT_MAX, precision, false, x, y);
    Value constant = a.isConstant() ? a : b;
    double size = constant.isConstant() ? Math.abs(constant.type().decode(constant.bits())) : 0;
    Term onMau = net.vector(MauOp.VECTOR_ADD, precision, false, plus(x), Net.minus(y));
    return net.flags((size > TINY && Double.isFinite(size)) ? net.either(onAlu, onMau) : onAlu);
  }
}
